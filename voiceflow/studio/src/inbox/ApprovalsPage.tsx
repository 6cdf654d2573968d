import { Group, Stack, Text } from "@mantine/core";
import { UserCheck } from "lucide-react";
import { Link } from "wouter";

import { useAgentNames } from "../agents/useAgentNames";
import { byId, client } from "../api/client";
import type { Schemas } from "../api/types";
import { usePages } from "../api/usePages";
import { Values } from "../calls/CallFacts";
import { SwitchField, TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { useMay } from "../shell/session";
import { Act } from "../ui/Act";
import { inWords, moment } from "../ui/format";
import { Paged } from "../ui/lists";
import { Empty, Page } from "../ui/Page";
import { Tag } from "../ui/Tag";

const REFRESH_MS = 2000;
const TONES = { pending: "amber", approved: "green", rejected: "red", expired: "grey", canceled: "grey" } as const;

function Approval({ approval }: { approval: Schemas["ApprovalView"] }) {
  const { id, status, question, caller, decided_by, collected_fields } = approval;
  const note = useSlot<string>();
  const agent = useAgentNames()[approval.agent_id ?? ""];
  const answers = useMay()("POST /api/approvals/{id}/approve") && status === "pending";
  const request = { ...byId(id), body: { note: note.value } };
  return (
    <Stack className="box" gap={8}>
      <Group justify="space-between" wrap="nowrap" align="start">
        <Text fw={600} className="words">
          {question}
        </Text>
        <Tag tone={TONES[status]}>
          {status === "pending"
            ? `Waiting until ${new Date(approval.expires_at).toLocaleTimeString()}`
            : inWords(status)}
        </Tag>
      </Group>
      <Text c="dimmed" fz={13} className="words">
        <Link href={`/calls/${approval.call_id}`}>{caller ?? "A caller"}</Link>
        {agent && ` with ${agent}`}, {moment(approval.created_at)}.{decided_by && ` Answered by ${decided_by}.`}{" "}
        {approval.note}
      </Text>
      {Object.keys(collected_fields).length > 0 && <Values values={collected_fields} />}
      {answers && (
        <Group gap="xs">
          <TextField className="grow" slot={note} aria-label="Note" placeholder="A note, if you like" />
          <Act size="sm" run={() => client.POST("/api/approvals/{id}/reject", request)}>
            Reject
          </Act>
          <Act size="sm" variant="filled" run={() => client.POST("/api/approvals/{id}/approve", request)}>
            Approve
          </Act>
        </Group>
      )}
    </Stack>
  );
}

export function ApprovalsPage() {
  const all = useSlot<boolean>();
  const status = all.value ? undefined : "pending";
  const pages = usePages(
    ["approvals", status],
    (cursor) => client.GET("/api/approvals", { params: { query: { status, cursor } } }),
    REFRESH_MS,
  );
  return (
    <Page
      title="Approvals"
      about="Callers who are on the line, waiting for a yes or a no."
      actions={<SwitchField slot={all} label="Show past requests" />}
    >
      <Paged
        pages={pages}
        empty={
          <Empty icon={UserCheck} title="Nobody is waiting">
            When a call reaches an Approval step, its question appears here within seconds.
          </Empty>
        }
      >
        {(approvals) => approvals.map((approval) => <Approval key={approval.id} approval={approval} />)}
      </Paged>
    </Page>
  );
}
