import { ActionIcon, type ActionIconProps, Tooltip } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

type Props = { label: string; icon: LucideIcon; keys?: string } & ActionIconProps & ComponentProps<"button">;

export function IconButton({ label, icon: Icon, keys, ...rest }: Props) {
  return (
    <Tooltip label={keys ? `${label} (${keys})` : label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} {...(rest.disabled && { bg: "none" })} {...rest}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
