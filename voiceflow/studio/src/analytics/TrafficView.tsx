import { Anchor, Stack, Text } from "@mantine/core";
import { ChartColumn } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";

import type { Agent } from "../agent/types";
import { api } from "../api/client";
import { useDraft } from "../builder/draft";
import { SidePanel } from "../builder/SidePanel";
import { CallLinks } from "../calls/CallLinks";
import { Canvas } from "../canvas/Canvas";
import { useGoToPlace } from "../check/places";
import { ChoiceField, SwitchField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { Facts } from "../ui/Facts";
import { counted, dollars, inWords, milliseconds, minutesAndSeconds, percent } from "../ui/format";
import { Rows } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Empty, Section } from "../ui/Page";
import { type Analytics, trafficMarks } from "./traffic";

const PERIODS = { 1: "Last day", 7: "Last 7 days", 30: "Last 30 days" };

function Report({ analytics, callsAt }: { analytics: Analytics; callsAt: (step: string) => string }) {
  const { calls, uncounted, cost, call_seconds, wait, end_reasons, findings, steps } = analytics;
  const goTo = useGoToPlace();
  const waited = (ms: number | null) => wait.turns > 0 && ms !== null && milliseconds(ms);
  if (!calls && !uncounted)
    return (
      <Empty icon={ChartColumn} title="No calls to count">
        Once there are calls, the flow shows how many took each path and where they hung up.
      </Empty>
    );
  return (
    <>
      {uncounted > 0 && <Notice>Still counting {counted(uncounted, "call")}.</Notice>}
      <Facts
        facts={{
          Calls: calls.toLocaleString(),
          "Average length": calls > 0 && minutesAndSeconds(call_seconds / calls),
          "Median wait": waited(wait.p50_ms),
          "95% waited under": waited(wait.p95_ms),
          Cost: dollars(cost),
        }}
      />
      <Section title="How calls ended">
        <Facts
          facts={Object.fromEntries(
            Object.entries(end_reasons).map(([reason, count]) => [
              inWords(reason),
              `${count.toLocaleString()} (${percent(count / calls)})`,
            ]),
          )}
        />
      </Section>
      {findings.length > 0 && (
        <Section title="What to change">
          {findings.map(({ step, message, call_ids }, index) => (
            <Stack key={index} className="box" gap={4} align="start">
              {step && (
                <Anchor component="button" fw={600} onClick={() => goTo({ step, path: null, setting: null })}>
                  {step}
                </Anchor>
              )}
              <Text fz={13} className="words">
                {message}
              </Text>
              <CallLinks ids={call_ids} />
            </Stack>
          ))}
        </Section>
      )}
      <Rows
        items={steps}
        columns={[
          {
            title: "Step",
            cell: ({ step }) => (
              <Link className="row-link" href={callsAt(step)}>
                {step}
              </Link>
            ),
          },
          { title: "Hung up", cell: ({ hang_ups }) => hang_ups },
          { title: "Stays", cell: ({ stays }) => stays },
          { title: "Sure", cell: ({ confidence }) => confidence !== null && percent(confidence) },
        ]}
      />
    </>
  );
}

export function TrafficView({ children }: { children: ReactNode }) {
  const { id, saved } = useDraft();
  const choices = useSlot<{ revision?: string; days?: string; tests?: boolean }>({ days: "30" });
  const { revision: number, days, tests } = choices.value ?? {};
  const revision = Number(number) || undefined;
  const analytics = api.useQuery(
    "get",
    "/api/agents/{id}/analytics",
    { params: { path: { id }, query: { revision, days: Number(days) || undefined, tests } } },
    { refetchInterval: ({ state }) => (state.data?.uncounted ? 2000 : false) },
  );
  const revisions =
    api.useQuery("get", "/api/agents/{id}/revisions", { params: { path: { id }, query: { limit: 200 } } }).data
      ?.items ?? [];
  const older = api.useQuery(
    "get",
    "/api/agents/{id}/revisions/{number}",
    { params: { path: { id, number: revision ?? 0 } } },
    { enabled: revision !== undefined },
  );
  const agent = (older.data?.document as Agent | undefined) ?? saved;
  const marks = useMemo(() => trafficMarks(agent, analytics.data), [agent, analytics.data]);
  const callsAt = (step: string) =>
    `/calls?${new URLSearchParams({ agent_id: id, step, ...(number && { revision: number }) })}`;
  return (
    <>
      <div className="stage">
        {children}
        <Canvas agent={agent} marks={marks} />
      </div>
      <SidePanel title="Analytics">
        <div className="pair">
          <ChoiceField
            slot={choices.at("revision")}
            label="Revision"
            options={Object.fromEntries(revisions.map((each) => [each.number, `Revision ${each.number}`]))}
            none="All revisions"
          />
          <ChoiceField slot={choices.at("days")} label="Period" options={PERIODS} none="All time" />
        </div>
        <SwitchField slot={choices.at("tests")} label="Count test calls" />
        <Loaded query={analytics}>{(data) => <Report analytics={data} callsAt={callsAt} />}</Loaded>
      </SidePanel>
    </>
  );
}
