import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { Tone } from "./Tag";

const ICONS: Partial<Record<Tone, LucideIcon>> = { red: CircleAlert, amber: TriangleAlert, green: CircleCheck };

export function Notice({ tone = "grey", children }: { tone?: Tone; children: ReactNode }) {
  const Icon = ICONS[tone] ?? Info;
  return (
    <div className="notice" data-tone={tone}>
      <Icon size={15} />
      <div>{children}</div>
    </div>
  );
}
