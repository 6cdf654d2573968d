import { Menu, Text } from "@mantine/core";

import type { Kind } from "../agent/kinds";
import { Emblem } from "../ui/Tag";

interface Props<Type extends string> {
  kinds: Record<Type, Kind>;
  only?: Type[];
  onPick: (type: Type) => void;
}

/** The kinds of step or path, as the items of a menu. */
export function KindItems<Type extends string>({ kinds, only = Object.keys(kinds) as Type[], onPick }: Props<Type>) {
  return only.map((type) => (
    <Menu.Item key={type} leftSection={<Emblem {...kinds[type]} size={16} />} onClick={() => onPick(type)}>
      <Text fw={550}>{kinds[type].label}</Text>
      <Text c="dimmed" fz="xs">
        {kinds[type].about}
      </Text>
    </Menu.Item>
  ));
}
