import { Stack, Text } from "@mantine/core";

import { StepPath } from "../calls/Decisions";
import { Facts } from "../ui/Facts";
import { Fold } from "../ui/Fold";
import { asText, inWords } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Tag } from "../ui/Tag";
import type { Result, Standing } from "./types";

export function StandingTag({ standing }: { standing: Standing | undefined }) {
  if (!standing || standing.status === "not_run") return <Tag>Not run</Tag>;
  const passed = standing.status === "pass";
  return <Tag tone={standing.out_of_date ? "grey" : passed ? "green" : "red"}>{passed ? "Pass" : "Fail"}</Tag>;
}

export function Lines({ transcript }: { transcript: { role: string; text: string }[] }) {
  return (
    <Stack gap={4}>
      {transcript.map(({ role, text }, index) => (
        <Text key={index} fz={13} className="words">
          <b>{inWords(role)}:</b> {text}
        </Text>
      ))}
    </Stack>
  );
}

/** How a scenario or a simulated caller went: each failure with expected beside actual. */
export function ResultReport({ result }: { result: Result }) {
  const { passed, runs, failed_runs, failures, step_path, transcript } = result;
  return (
    <>
      {runs > 1 && (
        <Notice tone={passed ? "green" : "amber"}>
          It passed {runs - failed_runs} of {runs} runs.
        </Notice>
      )}
      {failures.map(({ turn, what, expected, actual, reasoning }, index) => (
        <Notice key={index} tone="red">
          <Text fz={13} fw={600} mb={4}>
            {turn === null ? "At the end" : `Turn ${turn}`}: {what.replaceAll("_", " ")}
          </Text>
          <Facts facts={{ Expected: asText(expected), Actual: asText(actual ?? "nothing"), Why: reasoning }} />
        </Notice>
      ))}
      <StepPath steps={step_path} />
      <Fold title="What was said">
        <Lines transcript={transcript} />
      </Fold>
    </>
  );
}
