import { api } from "../api/client";
import { WHOLE_LIST } from "../api/usePages";

/** Each agent's name, by its ID. */
export function useAgentNames(): Record<string, string> {
  const agents = api.useQuery("get", "/api/agents", WHOLE_LIST, { staleTime: 30_000 }).data?.items ?? [];
  return Object.fromEntries(agents.map(({ id, name }) => [id, name]));
}
