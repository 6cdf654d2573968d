import { Stack } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** A section that starts closed. What is inside is not rendered until it opens. */
export function Fold({
  title,
  startOpen = false,
  children,
}: {
  title: ReactNode;
  startOpen?: boolean;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(startOpen);
  return (
    <details
      className="fold"
      open={open}
      onToggle={(event) => {
        event.stopPropagation();
        setOpen(event.currentTarget.open);
      }}
    >
      <summary>
        <ChevronRight size={15} />
        {title}
      </summary>
      {open && (
        <Stack gap="sm" pt="xs">
          {children}
        </Stack>
      )}
    </details>
  );
}
