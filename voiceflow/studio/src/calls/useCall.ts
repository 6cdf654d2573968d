import { useQuery } from "@tanstack/react-query";
import { useEffect, useReducer } from "react";

import { api, byId, queries } from "../api/client";
import type { CallRecord, CallView } from "../api/types";

const RETRY_MS = 3000;

const callQuery = (id: string) => api.queryOptions("get", "/api/calls/{id}", byId(id));

export const isOver = (call: Pick<CallRecord, "ended_at">) => call.ended_at !== null;

/** A call's record, which follows the call for as long as it lasts. */
export function useCall(id: string | undefined) {
  // While the stream feeds the record, a slower fetch could only put an older one in its place.
  const query = useQuery({ ...callQuery(id ?? ""), enabled: Boolean(id), staleTime: "static", gcTime: 0 });
  const live = query.data && !isOver(query.data);
  const [attempt, retry] = useReducer((count: number) => count + 1, 0);
  const { refetch } = query;
  useEffect(() => {
    if (!id || !live) return;
    const changes = new EventSource(`/api/calls/${id}/live`);
    changes.onmessage = ({ data }) => {
      const record: CallRecord = JSON.parse(data);
      queries.setQueryData<CallView>(callQuery(id).queryKey, (old) => old && { ...old, ...record });
      // Only a fetch says whether there is a recording.
      if (isOver(record) && record.channel !== "chat") void refetch();
    };
    // The browser reconnects by itself after a broken connection, but not after an error page.
    changes.onerror = () => changes.readyState === EventSource.CLOSED && setTimeout(retry, RETRY_MS);
    return () => changes.close();
  }, [id, live, attempt, refetch]);
  return query;
}
