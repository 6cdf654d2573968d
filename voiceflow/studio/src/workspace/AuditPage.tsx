import { Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { History } from "lucide-react";

import { client } from "../api/client";
import { usePages } from "../api/usePages";
import { TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { InOneLine } from "../ui/Facts";
import { asText, inWords, moment } from "../ui/format";
import { PagedRows } from "../ui/lists";
import { Empty, Page } from "../ui/Page";

export function AuditPage() {
  const filters = useSlot<{ actor?: string; action?: string; subject?: string }>();
  const [query] = useDebouncedValue(filters.value, 250);
  const pages = usePages(["audit", query], (cursor) =>
    client.GET("/api/audit", { params: { query: { ...query, cursor } } }),
  );
  return (
    <Page title="Audit log" about="Who saved, published, deleted, read or exported what.">
      <div className="pair">
        <TextField slot={filters.at("actor")} label="Who" placeholder="A name or an ID" />
        <TextField slot={filters.at("action")} label="Did what" placeholder="agent, or agent.published" />
        <TextField slot={filters.at("subject")} label="To what" placeholder="An ID" />
      </div>
      <PagedRows
        pages={pages}
        empty={
          <Empty icon={History} title="Nothing to show">
            No entry matches. A filter needs the whole name.
          </Empty>
        }
        columns={[
          {
            title: "When",
            cell: ({ at }) => (
              <Text c="dimmed" style={{ whiteSpace: "nowrap" }}>
                {moment(at)}
              </Text>
            ),
          },
          { title: "Who", cell: ({ actor }) => actor },
          { title: "Did what", cell: ({ action }) => <Text fw={550}>{inWords(action.replace(".", " "))}</Text> },
          {
            title: "To what",
            minor: true,
            cell: ({ subject, details: { name, email, ...details } }) => (
              <div className="words">
                {asText(name ?? email ?? subject)}
                <InOneLine values={{ ...details, hash: null, id: (name ?? email) && subject }} />
              </div>
            ),
          },
        ]}
      />
    </Page>
  );
}
