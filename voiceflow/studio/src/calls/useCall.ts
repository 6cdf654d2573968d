import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { api, byId, queries } from "../api/client";
import type { CallRecord, CallView } from "../api/types";

const callQuery = (id: string) => api.queryOptions("get", "/api/calls/{id}", byId(id));

export const isOver = (call: Pick<CallRecord, "ended_at">) => call.ended_at !== null;

/** A call's record, which follows the call for as long as it lasts. */
export function useCall(id: string | undefined) {
  // While the stream feeds the record, a slower fetch could only put an older one in its place.
  const query = useQuery({ ...callQuery(id ?? ""), enabled: Boolean(id), staleTime: "static", gcTime: 0 });
  const live = query.data && !isOver(query.data);
  useEffect(() => {
    if (!id || !live) return;
    const changes = new EventSource(`/api/calls/${id}/live`);
    changes.onmessage = ({ data }) =>
      queries.setQueryData<CallView>(callQuery(id).queryKey, (old) => ({ ...old, ...JSON.parse(data) }));
    return () => changes.close();
  }, [id, live]);
  return query;
}
