import { Link } from "wouter";

import { api } from "../api/client";
import { useMay } from "../shell/session";
import { Notice } from "../ui/Notice";

/** What anyone who opens the studio should know first. */
export function WorkspaceNotices() {
  const stopped = api.useQuery("get", "/api/workspace").data?.agents_enabled === false;
  const undecided =
    api.useQuery("get", "/api/retention", {}, { enabled: useMay()("PUT /api/retention") }).data?.chosen === false;
  return (
    <>
      {stopped && (
        <Notice tone="red">
          The master switch is off: no agent takes calls. It is under <Link href="/workspace">Workspace</Link>.
        </Notice>
      )}
      {undecided && (
        <Notice>
          How long should calls be kept? Until you <Link href="/workspace">choose a period</Link>, none is deleted.
        </Notice>
      )}
    </>
  );
}
