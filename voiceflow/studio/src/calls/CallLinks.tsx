import { Group, Text } from "@mantine/core";
import { Link } from "wouter";

const SHOWN = 8;

export function CallLinks({ ids }: { ids: string[] }) {
  return (
    <Group gap={8} fz={13}>
      {ids.slice(0, SHOWN).map((id, index) => (
        <Link key={id} href={`/calls/${id}`}>
          Call {index + 1}
        </Link>
      ))}
      {ids.length > SHOWN && (
        <Text inherit c="dimmed">
          and {ids.length - SHOWN} more
        </Text>
      )}
    </Group>
  );
}
