import type { Scenario } from "../agent/types";
import { answer, byId, client } from "../api/client";
import type { CallRecord } from "../api/types";
import { edit, useDraft } from "../builder/draft";
import { useMay } from "../shell/session";
import { Act } from "../ui/Act";
import { announce } from "../ui/dialogs";

/** With unsaved work open it joins that work, since a change to the saved draft would clash with it. */
async function keep({ id, agent_id }: CallRecord) {
  const draft = useDraft.getState();
  const joinsUnsaved = draft.id === agent_id && draft.dirty;
  const { scenario, notes } = await answer(
    joinsUnsaved ? client.GET("/api/calls/{id}/scenario", byId(id)) : client.POST("/api/calls/{id}/scenario", byId(id)),
  );
  if (joinsUnsaved) edit((agent) => ({ ...agent, scenarios: [...(agent.scenarios ?? []), scenario as Scenario] }));
  announce([`Added to the ${joinsUnsaved ? "unsaved changes" : "draft"}: see Test, then Tests.`, ...notes].join(" "));
}

export function SaveAsScenario({ call }: { call: CallRecord }) {
  return (
    useMay()("POST /api/calls/{id}/scenario") &&
    call.inputs.length > 0 && <Act run={() => keep(call)}>Save as scenario</Act>
  );
}
