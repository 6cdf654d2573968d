import { Group, Stack, Text } from "@mantine/core";

import { api } from "../api/client";
import { Loaded } from "../ui/Loaded";
import { Tag } from "../ui/Tag";

const KINDS = {
  added: <Tag tone="green">Added</Tag>,
  removed: <Tag tone="red">Removed</Tag>,
  changed: <Tag tone="blue">Changed</Tag>,
};

/** `from` and `to` are `draft`, `live` or a revision's number. */
export function Changes({ id, from, to }: { id: string; from: string; to: string }) {
  return (
    <Loaded query={api.useQuery("get", "/api/agents/{id}/diff", { params: { path: { id }, query: { from, to } } })}>
      {({ changes }) => (
        <Stack
          className="box"
          gap={8}
          mah={360}
          style={{ overflowY: "auto" }}
          tabIndex={0}
          role="group"
          aria-label="Changes"
        >
          {!changes.length && <Text c="dimmed">Nothing that a caller would notice.</Text>}
          {changes.map(({ kind, text }, index) => (
            <Group key={index} gap={0} wrap="nowrap" align="start">
              <div style={{ flex: "0 0 84px" }}>{KINDS[kind]}</div>
              <Text className="words">{text}</Text>
            </Group>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
