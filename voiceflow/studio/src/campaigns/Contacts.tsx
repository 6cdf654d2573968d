import { Users } from "lucide-react";
import { Link } from "wouter";

import { client } from "../api/client";
import type { Campaign, Schemas } from "../api/types";
import { usePages } from "../api/usePages";
import { ChoiceField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { InOneLine } from "../ui/Facts";
import { inWords } from "../ui/format";
import { type Column, PagedRows } from "../ui/lists";
import { Empty, Section } from "../ui/Page";
import { Tag } from "../ui/Tag";

export const CONTACT_COLUMNS: Column<Schemas["ListedContact"]>[] = [
  { title: "Line", minor: true, cell: ({ line }) => line },
  { title: "Number", cell: ({ number }) => number },
  { title: "Time zone", minor: true, cell: ({ timezone }) => timezone },
  {
    title: "Variables",
    minor: true,
    cell: ({ variables }) => <InOneLine values={variables} />,
  },
];

export function Contacts({ campaign: { id, progress }, refreshMs }: { campaign: Campaign; refreshMs?: number }) {
  const shown = useSlot<Schemas["ContactView"]["status"]>();
  const status = shown.value;
  const pages = usePages(
    ["contacts", id, status],
    (cursor) => client.GET("/api/campaigns/{id}/contacts", { params: { path: { id }, query: { status, cursor } } }),
    refreshMs,
  );
  const counts = Object.entries(progress).filter(([, count]) => count);
  const options = Object.fromEntries(
    counts.map(([name, count]) => [name, `${inWords(name)} (${count.toLocaleString()})`]),
  );
  return (
    <Section
      title="Contacts"
      actions={
        counts.length > 0 && <ChoiceField slot={shown} aria-label="Show contacts" options={options} none="All" />
      }
    >
      <PagedRows
        pages={pages}
        empty={
          <Empty icon={Users} title="No contacts here">
            A list needs one column of phone numbers.
          </Empty>
        }
        columns={[
          ...CONTACT_COLUMNS,
          {
            title: "Status",
            cell: ({ status }) => (
              <Tag tone={status === "completed" ? "green" : status === "failed" ? "red" : "grey"}>
                {inWords(status)}
              </Tag>
            ),
          },
          {
            title: "Attempts",
            cell: ({ attempts, last_call_id }) => (
              <>
                {attempts}
                {last_call_id && (
                  <>
                    {" "}
                    · <Link href={`/calls/${last_call_id}`}>last call</Link>
                  </>
                )}
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}
