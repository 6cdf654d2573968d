import { api } from "../api/client";

const COUNTED = 20;
const REFRESH_MS = 5000;

const count = (page: { items: unknown[]; next: string | null } | undefined) =>
  page?.items.length ? `${page.items.length}${page.next ? "+" : ""}` : undefined;

/** How much waits for a person, by the address of its page. */
export function useWaitingCounts(): Record<string, string | undefined> {
  const options = { refetchInterval: REFRESH_MS };
  const approvals = api.useQuery(
    "get",
    "/api/approvals",
    { params: { query: { status: "pending", limit: COUNTED } } },
    options,
  );
  const actions = api.useQuery(
    "get",
    "/api/actions",
    { params: { query: { status: "unknown", limit: COUNTED } } },
    options,
  );
  return { "/approvals": count(approvals.data), "/review": count(actions.data) };
}
