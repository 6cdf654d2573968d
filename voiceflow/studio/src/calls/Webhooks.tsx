import { Group, Stack, Text } from "@mantine/core";

import { api, byId, client } from "../api/client";
import { useMay } from "../shell/session";
import { Act } from "../ui/Act";
import { inWords, milliseconds, moment } from "../ui/format";
import { Rows } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Tag } from "../ui/Tag";

const TONES = { pending: "amber", delivered: "green", failed: "red" } as const;
const REFRESH_MS = 2000;

export function Webhooks({ id }: { id: string }) {
  const resends = useMay()("POST /api/webhooks/{id}/resend");
  return (
    <Loaded
      query={api.useQuery(
        "get",
        "/api/webhooks",
        { params: { query: { call_id: id } } },
        { refetchInterval: REFRESH_MS },
      )}
    >
      {({ items }) =>
        items.length ? (
          items.map((webhook) => (
            <Stack key={webhook.id} gap="xs">
              <Group gap="xs">
                <Tag tone={TONES[webhook.status]}>{inWords(webhook.status)}</Tag>
                <Text className="grow words">
                  <b>{webhook.type}</b> to {webhook.url}
                  {webhook.status === "pending" && `; next attempt ${moment(webhook.due_at)}`}
                </Text>
                {resends && (
                  <Act run={() => client.POST("/api/webhooks/{id}/resend", byId(webhook.id))}>Send again</Act>
                )}
              </Group>
              <Rows
                items={webhook.attempts}
                columns={[
                  { title: "Attempt", cell: ({ at }) => moment(at) },
                  { title: "Answer", cell: ({ status_code, error }) => error ?? `HTTP ${status_code}` },
                  { title: "Took", cell: ({ duration_ms }) => milliseconds(duration_ms) },
                ]}
              />
            </Stack>
          ))
        ) : (
          <Text c="dimmed">
            No webhook was sent. One goes out after each call that is not a test, if the agent has a webhook address.
          </Text>
        )
      }
    </Loaded>
  );
}
