import { Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import type { Agent } from "../agent/types";
import { answer, client, upload } from "../api/client";
import type { AgentView, Imported } from "../api/types";
import { placeInWords } from "../check/places";
import { FileDrop } from "../ui/FileDrop";
import { Form } from "../ui/Form";
import { counted, inWords } from "../ui/format";
import { Failure } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Tag } from "../ui/Tag";

const KINDS = {
  todo: { label: "To do", tone: "red" },
  dropped: { label: "Dropped", tone: "amber" },
  approximated: { label: "Approximated", tone: "blue" },
} as const;

function Report({ imported: { format, agent, report, findings } }: { imported: Imported }) {
  const { name, steps } = agent as Agent;
  const errors = findings.filter((finding) => finding.level === "error");
  return (
    <>
      {errors.map((error, index) => (
        <Notice key={index} tone="red">
          <b>{placeInWords(error)}:</b> {error.message}
        </Notice>
      ))}
      {!errors.length && (
        <Notice tone={report.length ? "amber" : "green"}>
          <b>{name}</b>, {counted(steps.length, "step")}, read as {inWords(format)}.{" "}
          {report.length
            ? `${counted(report.length, "thing")} did not carry over exactly:`
            : "Everything carried over."}
        </Notice>
      )}
      {report.length > 0 && (
        <Stack
          className="box"
          gap="sm"
          mah={280}
          style={{ overflowY: "auto" }}
          tabIndex={0}
          role="group"
          aria-label="Import report"
        >
          {report.map(({ kind, where, message }, index) => (
            <div key={index} className="words">
              <Group gap={8}>
                <Tag tone={KINDS[kind].tone}>{KINDS[kind].label}</Tag>
                <Text fw={550} fz={13}>
                  {where}
                </Text>
              </Group>
              <Text c="dimmed" fz={13} mt={2}>
                {message}
              </Text>
            </div>
          ))}
        </Stack>
      )}
    </>
  );
}

interface Props {
  verb: string;
  keep: (agent: Agent) => Promise<AgentView>;
  onDone: (agent: AgentView) => void;
}

/** Reads a file, shows what would carry over, and only then keeps it. */
export function ImportFile({ verb, keep, onDone }: Props) {
  const read = useMutation({
    mutationFn: (file: File) => answer(client.POST("/api/import", upload(file))),
    meta: { changesNothing: true, showsItsError: true },
  });
  const imported = read.data;
  return (
    <Stack gap="sm">
      <FileDrop
        label="Drop a flow here, or choose a file"
        hint="An agent file, or an export from Retell, Bolna, Pipecat or Dograh"
        busy={read.isPending}
        onFiles={([file]) => read.mutate(file!)}
      />
      <Failure error={read.error} />
      {imported && (
        <Form
          verb={verb}
          send={() => keep(imported.agent as Agent)}
          onDone={(agent) => {
            read.reset();
            onDone(agent);
          }}
        >
          <Report imported={imported} />
        </Form>
      )}
    </Stack>
  );
}
