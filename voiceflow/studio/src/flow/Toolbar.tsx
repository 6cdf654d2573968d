import { Autocomplete, Button, Menu, Text } from "@mantine/core";
import { Panel, useReactFlow } from "@xyflow/react";
import { Asterisk, Keyboard, Network, Plus, Redo2, Search, Undo2 } from "lucide-react";
import { useRef, useState } from "react";

import { findStep } from "../agent/edits";
import { STEP_KINDS } from "../agent/kinds";
import { ANYWHERE } from "../agent/names";
import { pathSummary, stepSummary } from "../agent/summaries";
import type { Step } from "../agent/types";
import { redo, select, undo, useDraft } from "../builder/draft";
import { useReadOnly } from "../builder/useAgentSlot";
import { IconButton } from "../ui/IconButton";
import { Emblem } from "../ui/Tag";
import { addStep, tidyUp } from "./commands";
import { KindItems } from "./KindItems";
import { showShortcuts, useShortcuts } from "./shortcuts";

const wordsOf = (step: Step) =>
  [step.id, step.tool, step.instructions, JSON.stringify(step.say), ...(step.paths ?? []).map(pathSummary)]
    .join(" ")
    .toLowerCase();

export function Toolbar() {
  const { agent, past, future } = useDraft();
  const editable = !useReadOnly();
  const flow = useReactFlow();
  const search = useRef<HTMLInputElement>(null);
  const [sought, setSought] = useState("");
  const found = sought ? agent.steps.filter((step) => wordsOf(step).includes(sought.toLowerCase())) : agent.steps;
  useShortcuts(editable, () => search.current?.focus());

  return (
    <Panel position="top-left" className="toolbar">
      {editable && (
        <>
          <Menu position="bottom-start">
            <Menu.Target>
              <Button size="xs" leftSection={<Plus size={14} />}>
                Add step
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              <KindItems kinds={STEP_KINDS} onPick={addStep} />
              <Menu.Divider />
              <Menu.Item
                leftSection={<Emblem icon={Asterisk} tone="grey" size={16} />}
                onClick={() => select({ steps: [ANYWHERE] })}
              >
                <Text fw={550}>Anywhere</Text>
                <Text c="dimmed" fz="xs">
                  Paths that are open on every step
                </Text>
              </Menu.Item>
            </Menu.Dropdown>
          </Menu>
          <IconButton label="Undo" keys="Ctrl Z" icon={Undo2} disabled={!past.length} onClick={undo} />
          <IconButton label="Redo" keys="Ctrl Shift Z" icon={Redo2} disabled={!future.length} onClick={redo} />
          <IconButton
            label="Tidy up"
            keys="Shift L"
            icon={Network}
            onClick={() => {
              tidyUp();
              void flow.fitView({ maxZoom: 1, duration: 250, padding: 0.15 });
            }}
          />
        </>
      )}
      <Autocomplete
        ref={search}
        size="xs"
        w={150}
        aria-label="Find a step"
        placeholder="Find a step"
        leftSection={<Search size={13} />}
        comboboxProps={{ width: 300, position: "bottom-start", keepMounted: false }}
        selectFirstOptionOnChange
        value={sought}
        onChange={setSought}
        onFocus={() => setSought("")}
        data={[...new Set(found.slice(0, 30).map((step) => step.id))]}
        filter={({ options }) => options}
        onOptionSubmit={(id) => {
          select({ steps: [id] });
          search.current?.blur();
        }}
        renderOption={({ option }) => (
          <Text truncate fz={13}>
            <b>{option.value}</b> {stepSummary(findStep(agent, option.value)!)}
          </Text>
        )}
      />
      <IconButton label="Keyboard shortcuts" icon={Keyboard} onClick={showShortcuts} />
    </Panel>
  );
}
