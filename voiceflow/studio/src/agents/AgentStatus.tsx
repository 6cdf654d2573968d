import type { AgentSummary } from "../api/types";
import { Tag } from "../ui/Tag";

export function AgentStatus({ agent }: { agent: AgentSummary }) {
  return (
    <>
      {agent.status === "active" ? (
        <Tag tone="green">Live</Tag>
      ) : agent.status === "paused" ? (
        <Tag tone="amber">Paused</Tag>
      ) : (
        <Tag>Draft</Tag>
      )}
      {agent.status !== "draft" && agent.unpublished_changes && <Tag tone="blue">Unpublished changes</Tag>}
    </>
  );
}
