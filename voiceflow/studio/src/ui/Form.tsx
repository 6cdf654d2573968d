import { Button, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { closeDialog } from "./dialogs";
import { Failure } from "./Loaded";

interface Props<T> {
  verb: string;
  send: () => Promise<T>;
  /** By default the dialog that holds the form closes. */
  onDone?: (result: T) => void;
  children: ReactNode;
}

/** Fields and one button. A refusal shows beside the button, and what was typed stays. */
export function Form<T>({ verb, send, onDone = closeDialog, children }: Props<T>) {
  const sending = useMutation({
    mutationFn: send,
    onSuccess: (result) => onDone(result),
    meta: { showsItsError: true },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate();
      }}
    >
      <Stack gap="sm">
        {children}
        <Failure error={sending.error} />
        <Group mt={4}>
          <Button type="submit" loading={sending.isPending}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
