import { Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { answer, client, upload } from "../api/client";
import { TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { Act } from "../ui/Act";
import { FileDrop } from "../ui/FileDrop";
import { Fold } from "../ui/Fold";
import { counted } from "../ui/format";
import { Rows } from "../ui/lists";
import { Failure } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { CONTACT_COLUMNS } from "./Contacts";

const BAD_ROWS_SHOWN = 200;

/** Shows how a list reads before any of it is added. */
export function AddContacts({ id }: { id: string }) {
  const hints = useSlot<{ phone_column?: string; country?: string }>();
  const send = (file: File, query: typeof hints.value, preview: boolean) =>
    answer(
      client.POST("/api/campaigns/{id}/contacts", {
        params: { path: { id }, query: { ...query, preview } },
        ...upload(file),
      }),
    );
  const read = useMutation({
    mutationFn: ({ file, query }: { file: File; query: typeof hints.value }) => send(file, query, true),
    meta: { changesNothing: true, showsItsError: true },
  });
  const { data: found, variables: given } = read;
  return (
    <Stack gap="xs">
      <FileDrop
        label="Drop a contact list here, or choose a file"
        hint="CSV or Excel, with a header row"
        busy={read.isPending}
        onFiles={([file]) => read.mutate({ file: file!, query: hints.value })}
      />
      <Failure error={read.error} />
      {found && (
        <>
          <Notice tone={found.bad_rows.length ? "amber" : "green"}>
            {counted(found.added, "contact")}, with numbers from the column “{found.phone_column}”.
            {found.bad_rows.length > 0 && (
              <Fold startOpen title={`${counted(found.bad_rows.length, "row")} will be left out`}>
                <div style={{ maxHeight: 160, overflowY: "auto" }} tabIndex={0}>
                  {found.bad_rows.slice(0, BAD_ROWS_SHOWN).map(({ line, problem }) => (
                    <div key={line}>
                      Line {line}: {problem}
                    </div>
                  ))}
                </div>
              </Fold>
            )}
          </Notice>
          <Rows items={found.sample} columns={CONTACT_COLUMNS} />
        </>
      )}
      {given && (
        <Group gap="xs" align="end">
          <TextField slot={hints.at("phone_column")} label="Column of numbers" placeholder="Found by itself" />
          <TextField slot={hints.at("country")} label="Country of local numbers" placeholder="US" />
          <Act size="sm" run={async () => read.mutate({ ...given, query: hints.value })}>
            Read it again
          </Act>
          {found && found.added > 0 && (
            <Act
              size="sm"
              variant="filled"
              ml="auto"
              run={() => send(given.file, given.query, false).then(read.reset)}
            >{`Add ${counted(found.added, "contact")}`}</Act>
          )}
        </Group>
      )}
    </Stack>
  );
}
