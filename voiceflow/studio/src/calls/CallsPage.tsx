import { Button, Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Download, PhoneCall, SearchX } from "lucide-react";
import { Link, useSearchParams } from "wouter";

import { useAgentNames } from "../agents/useAgentNames";
import { client } from "../api/client";
import { usePages } from "../api/usePages";
import { Slot } from "../fields/slot";
import { moment } from "../ui/format";
import { PagedRows } from "../ui/lists";
import { Empty, Page } from "../ui/Page";
import { Tag } from "../ui/Tag";
import { CallFilters, type Filters, queryOf } from "./CallFilters";
import { callLength, CallStatus, callTitle, endReason } from "./CallStatus";

const REFRESH_MS = 2000;
const TYPING_PAUSE_MS = 200;

export function CallsPage() {
  const [address, setAddress] = useSearchParams();
  const filters = new Slot<Filters>(Object.fromEntries(address), (changed) =>
    setAddress(changed ?? {}, { replace: true }),
  );
  const [settled] = useDebouncedValue(address.toString(), TYPING_PAUSE_MS);
  const query = queryOf(Object.fromEntries(new URLSearchParams(settled)));
  const pages = usePages(
    ["calls", query],
    (cursor) => client.GET("/api/calls", { params: { query: { ...query, cursor } } }),
    REFRESH_MS,
  );
  const agents = useAgentNames();
  return (
    <Page
      title="Call history"
      actions={
        <Button
          component="a"
          href={`/api/calls.csv?${new URLSearchParams(query)}`}
          download
          variant="default"
          leftSection={<Download size={15} />}
        >
          Export CSV
        </Button>
      }
    >
      <CallFilters slot={filters} />
      <PagedRows
        pages={pages}
        empty={
          settled ? (
            <Empty
              icon={SearchX}
              title="No call matches"
              action={
                <Button variant="default" onClick={() => filters.set(undefined)}>
                  Clear the filters
                </Button>
              }
            >
              Try other words, or fewer filters.
            </Empty>
          ) : (
            <Empty icon={PhoneCall} title="No calls yet">
              Open an agent and chat with it under Test. Every chat and call shows here, with why it went where it did.
            </Empty>
          )
        }
        columns={[
          {
            title: "Call",
            cell: (call) => (
              <>
                <Group gap={6}>
                  <Link className="row-link" href={`/calls/${call.id}`}>
                    {callTitle(call)}
                  </Link>
                  {call.test && <Tag tone="blue">Test</Tag>}
                </Group>
                <Text c="dimmed" fz="xs">
                  {moment(call.started_at)}
                </Text>
              </>
            ),
          },
          {
            title: "Agent",
            cell: ({ agent_id, revision }) => (
              <>
                <Text className="words">{agents[agent_id ?? ""] ?? "No agent"}</Text>
                <Text c="dimmed" fz="xs">
                  {revision ? `Revision ${revision}` : "Draft"}
                </Text>
              </>
            ),
          },
          {
            title: "Last step",
            minor: true,
            cell: (call) => (
              <>
                <Text>{call.step_path.at(-1)}</Text>
                <Text c="dimmed" fz="xs">
                  {endReason(call)}
                </Text>
              </>
            ),
          },
          { title: "Length", minor: true, cell: callLength },
          {
            title: "Status",
            cell: (call) => (
              <Group gap={4}>
                <CallStatus call={call} />
                {call.problems.length > 0 && <Tag tone="amber">Problems</Tag>}
              </Group>
            ),
          },
        ]}
      />
    </Page>
  );
}
