import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "grey" | "brand" | "blue" | "teal" | "green" | "amber" | "pink" | "red";

export function Tag({ tone = "grey", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function Emblem({ icon: Icon, tone, size = 14 }: { icon: LucideIcon; tone: Tone; size?: number }) {
  return (
    <span className="emblem" data-tone={tone}>
      <Icon size={size} />
    </span>
  );
}
