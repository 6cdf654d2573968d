import { Anchor } from "@mantine/core";

import { Notice } from "../ui/Notice";
import { useDraft } from "./draft";
import { useSave } from "./saving";

/** For whatever works on the saved draft. */
export function UnsavedNotice({ children }: { children: string }) {
  const save = useSave();
  if (!useDraft((draft) => draft.dirty)) return null;
  return (
    <Notice tone="amber">
      You have unsaved changes. {children}{" "}
      <Anchor
        component="button"
        type="button"
        inherit
        underline="always"
        disabled={save.isPending}
        onClick={() => save.mutate()}
      >
        Save them now
      </Anchor>
    </Notice>
  );
}
