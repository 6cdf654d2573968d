import { Button } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

import { openDialog } from "./dialogs";

/** A page's main button. It opens its children in a dialog of the same title. */
export function NewButton({ title, size, children }: { title: string; size?: string; children: ReactNode }) {
  return (
    <Button leftSection={<Plus size={16} />} onClick={() => openDialog(title, children, size)}>
      {title}
    </Button>
  );
}
