import { Button, Text } from "@mantine/core";
import { useState } from "react";

import { api } from "../api/client";
import { useMay } from "../shell/session";
import { asSentence, inWords } from "../ui/format";
import { Rows } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Tag } from "../ui/Tag";

const TONES = { ready: "green", ready_with_notes: "amber", needs_attention: "red" } as const;

export function HealthPage() {
  const [probe, setProbe] = useState(false);
  // A probe costs a request to each provider, so it is repeated only by the button.
  const health = api.useQuery(
    "get",
    "/api/health",
    { params: { query: { probe } } },
    { refetchOnWindowFocus: !probe, gcTime: 0 },
  );
  const mayProbe = useMay()("PATCH /api/workspace");
  return (
    <Page
      title="Health"
      about="What this server can do as it is set up, and what to do about the rest."
      actions={
        mayProbe && (
          <Button
            variant="default"
            loading={probe && health.isFetching}
            onClick={() => (probe ? health.refetch() : setProbe(true))}
          >
            Really ask each provider
          </Button>
        )
      }
    >
      <Loaded query={health}>
        {({ checks }) => (
          <Rows
            items={checks}
            columns={[
              { title: "Check", cell: ({ name }) => <Text fw={550}>{inWords(name)}</Text> },
              { title: "Status", cell: ({ status }) => <Tag tone={TONES[status]}>{inWords(status)}</Tag> },
              {
                title: "Details",
                cell: ({ detail, remedy }) => (
                  <div className="words">
                    {asSentence(detail)}
                    <Text c="dimmed" fz={13}>
                      {remedy}
                    </Text>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
