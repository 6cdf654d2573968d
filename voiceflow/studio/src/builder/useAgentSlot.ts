import type { Agent } from "../agent/types";
import { keepingLayout } from "../canvas/layout";
import { Slot } from "../fields/slot";
import { useMay } from "../shell/session";
import { edit, useDraft } from "./draft";

export const useReadOnly = () => !useMay()("PUT /api/agents/{id}");

/** The open draft, for form fields. */
export function useAgentSlot() {
  const agent = useDraft((draft) => draft.agent);
  const slot = new Slot<Agent>(
    agent,
    (changed, place) => edit((current) => keepingLayout(current, changed!), { place }),
    useReadOnly(),
  );
  return [agent, slot] as const;
}
