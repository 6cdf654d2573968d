import { useQuery } from "@tanstack/react-query";

import { answer, client, Refusal, SESSION } from "../api/client";
import { ROLE_NEEDED } from "../api/generated/roles";

export const ROLES = {
  viewer: "Viewer: reads everything",
  editor: "Editor: also edits and tests",
  operator: "Operator: also publishes and places calls",
  admin: "Admin: also manages people and keys",
};
const RANKS = ["public", ...Object.keys(ROLES)];

export type Route = keyof typeof ROLE_NEEDED;

async function whoAmI() {
  try {
    return await answer(client.GET("/api/session"));
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return null;
    throw error;
  }
}

/** Who is signed in; null for nobody. */
export const useSession = () => useQuery({ queryKey: SESSION, queryFn: whoAmI, staleTime: 60_000 });

/** Whether this person's role may use a route, going by the server's own list. */
export function useMay() {
  const role = useSession().data?.role ?? "public";
  return (route: Route) => RANKS.indexOf(role) >= RANKS.indexOf(ROLE_NEEDED[route]);
}
