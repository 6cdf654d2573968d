import { Group, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  /** Stands before the title. */
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function SidePanel({ title, lead, actions, children }: Props) {
  return (
    <aside className="side" aria-label={title}>
      <Group className="side-head" gap={8} wrap="nowrap">
        {lead}
        <Title order={2} fz={15} className="grow" lineClamp={1}>
          {title}
        </Title>
        <Group gap={0} wrap="nowrap">
          {actions}
        </Group>
      </Group>
      <Stack className="side-body" gap="md" tabIndex={0}>
        {children}
      </Stack>
    </aside>
  );
}
