import { Button, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { answer, api, byId, client, Refusal } from "../api/client";
import type { AgentView, Schemas } from "../api/types";
import { ifUnchanged } from "../builder/saving";
import { FindingList } from "../check/Findings";
import { SwitchField, TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { useMay } from "../shell/session";
import { announce } from "../ui/dialogs";
import { Failure } from "../ui/Loaded";
import { Notice } from "../ui/Notice";

export function PublishForm({ view }: { view: AgentView }) {
  const wishes = useSlot<Schemas["PublishBody"]>();
  const mayPublish = useMay()("POST /api/agents/{id}/publish");
  const preview = api.useQuery("get", "/api/agents/{id}/publish-check", byId(view.id));
  const publish = useMutation({
    mutationFn: () => answer(client.POST("/api/agents/{id}/publish", { ...ifUnchanged(), body: wishes.value ?? {} })),
    meta: { showsItsError: true },
    onSuccess({ number }) {
      announce(`Published as revision ${number}.`);
      wishes.set(undefined);
    },
  });
  const refused = publish.error instanceof Refusal ? publish.error.findings : [];
  const blockers = (refused.length ? refused : (preview.data?.findings ?? [])).filter(
    (finding) => finding.level === "error",
  );
  const blockedBy = (code: string) => blockers.some((finding) => finding.code === code);
  return (
    <Stack gap="sm">
      {blockers.length > 0 && (
        <div className="box" role={refused.length ? "alert" : undefined}>
          <FindingList findings={blockers} errorTitle="Stops a publish" />
        </div>
      )}
      {!refused.length && <Failure error={publish.error ?? preview.error} />}
      {mayPublish ? (
        <>
          <TextField slot={wishes.at("note")} label="Note" placeholder="What changed, and why" />
          {(blockedBy("tests_failing") || wishes.value?.skip_tests) && (
            <SwitchField
              slot={wishes.at("skip_tests")}
              label="Publish although scenarios fail"
              description="The revision records that you chose this."
            />
          )}
          {(blockedBy("unsafe_http") || wishes.value?.allow_unsafe_http) && (
            <SwitchField
              slot={wishes.at("allow_unsafe_http")}
              label="Allow addresses that are not public HTTPS"
              description="The revision records that you chose this."
            />
          )}
          <Button w="fit-content" loading={publish.isPending} onClick={() => publish.mutate()}>
            Publish
          </Button>
        </>
      ) : (
        <Notice>An operator or an admin can publish this draft.</Notice>
      )}
    </Stack>
  );
}
