import { Group, Stack, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";

import { useAgentNames } from "../agents/useAgentNames";
import { byId, client } from "../api/client";
import type { CallView } from "../api/types";
import { SaveAsScenario } from "../scenarios/SaveAsScenario";
import { useMay } from "../shell/session";
import { Act, DeleteButton } from "../ui/Act";
import { Json } from "../ui/Facts";
import { moment } from "../ui/format";
import { Failure, Waiting } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Tag } from "../ui/Tag";
import { CallFacts } from "./CallFacts";
import { CallStatus, callTitle } from "./CallStatus";
import { Conversation } from "./Conversation";
import { Decisions } from "./Decisions";
import { Recording } from "./Recording";
import { Replay } from "./Replay";
import { timeline } from "./timeline";
import { Timing } from "./Timing";
import { ToolCallDetails } from "./ToolCalls";
import { isOver, useCall } from "./useCall";
import { Webhooks } from "./Webhooks";

function tabsOf(call: CallView): Record<string, ReactNode> {
  return {
    Transcript: (
      <div className="call-columns">
        <Stack>
          {call.has_recording && <Recording id={call.id} />}
          {call.transcript.length ? (
            <Conversation moments={timeline(call)} />
          ) : (
            <Text c="dimmed">Nothing has been said.</Text>
          )}
        </Stack>
        <CallFacts call={call} />
      </div>
    ),
    Decisions: <Decisions call={call} />,
    "Turn timing": <Timing call={call} />,
    Replay: <Replay call={call} />,
    Tools: call.tool_calls.length ? (
      call.tool_calls.map((toolCall, index) => (
        <div key={index} className="box">
          <ToolCallDetails toolCall={toolCall} startOpen />
        </div>
      ))
    ) : (
      <Text c="dimmed">No tool ran in this call.</Text>
    ),
    Webhooks: <Webhooks id={call.id} />,
    "Raw data": <Json value={call} />,
  };
}

function Actions({ call }: { call: CallView }) {
  const may = useMay();
  if (!isOver(call))
    return (
      may("POST /api/calls/{id}/hangup") &&
      (call.channel !== "phone" || may("POST /api/calls")) && (
        <Act
          ask={["Hang up this call?", "It ends at once, for the caller too."]}
          run={() => client.POST("/api/calls/{id}/hangup", byId(call.id))}
        >
          Hang up
        </Act>
      )
    );
  return (
    <>
      <SaveAsScenario call={call} />
      {may("DELETE /api/calls/{id}") && (
        <DeleteButton
          what="this call"
          consequence="Its transcript and recording are gone for good."
          run={() => client.DELETE("/api/calls/{id}", byId(call.id)).then(() => navigate("/calls"))}
        />
      )}
    </>
  );
}

export function CallPage({ id }: { id: string }) {
  const { data: call, error } = useCall(id);
  const agent = useAgentNames()[call?.agent_id ?? ""];
  if (!call)
    return error ? (
      <Page title="Call">
        <Failure error={error} />
      </Page>
    ) : (
      <Waiting />
    );
  const tabs = Object.entries(tabsOf(call));
  const about = (
    <Group gap={8} mt={4}>
      <CallStatus call={call} />
      {call.test && <Tag tone="blue">Test</Tag>}
      <span>
        {agent && (
          <>
            <Link href={`/agents/${call.agent_id}/flow`}>{agent}</Link>,{" "}
          </>
        )}
        {call.revision ? `revision ${call.revision}` : "draft"} · {moment(call.started_at)}
      </span>
    </Group>
  );
  return (
    <Page title={callTitle(call)} about={about} actions={<Actions call={call} />}>
      {call.problems.length > 0 && (
        <Notice tone="amber">
          <b>Problems</b>
          {call.problems.map((problem, index) => (
            <div key={index}>{problem}</div>
          ))}
        </Notice>
      )}
      <Tabs defaultValue="0" keepMounted={false}>
        <Tabs.List>
          {tabs.map(([title], index) => (
            <Tabs.Tab key={title} value={`${index}`}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(([title, content], index) => (
          <Tabs.Panel key={title} value={`${index}`} pt="md">
            <Stack>{content}</Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
