import { Group, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  /** Stands before the title. */
  lead?: ReactNode;
  actions?: ReactNode;
  /** Stays in sight while the rest scrolls. */
  foot?: ReactNode;
  children: ReactNode;
}

/** A panel often replaces the button that opened it, which would send the keyboard back to the top of the page. */
function catchLostFocus(panel: HTMLElement | null) {
  if (document.activeElement === document.body) panel?.focus();
}

export function SidePanel({ title, lead, actions, foot, children }: Props) {
  return (
    <aside className="side" aria-label={title} tabIndex={-1} ref={catchLostFocus}>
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
      {foot}
    </aside>
  );
}
