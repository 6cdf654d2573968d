import { Button, Group, Stack, Text } from "@mantine/core";
import { ChevronLeft, FlaskConical, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import { unusedName } from "../agent/names";
import { useAgentSlot } from "../builder/useAgentSlot";
import { Canvas } from "../canvas/Canvas";
import { AddButton } from "../fields/collections";
import { unlessEmpty } from "../fields/slot";
import { IconButton } from "../ui/IconButton";
import { Empty } from "../ui/Page";
import { ScenarioForm } from "./ScenarioForm";

const NO_MARKS = new Map();

export function ScenariosView({ children }: { children: ReactNode }) {
  const [agent, root] = useAgentSlot();
  const [open, setOpen] = useState<number>();
  const slot = root.at("scenarios");
  const scenarios = slot.value ?? [];
  function add() {
    slot.set([
      ...scenarios,
      {
        name: unusedName(
          "scenario",
          scenarios.map(({ name }) => name),
        ),
        turns: [{ say: "" }],
      },
    ]);
    setOpen(scenarios.length);
  }
  return (
    <>
      <div className="stage">
        <Canvas agent={agent} marks={NO_MARKS} />
      </div>
      <aside className="side" aria-label="Tests">
        {children}
        <Stack className="side-body" gap="sm" tabIndex={0}>
          {open !== undefined && scenarios[open] ? (
            <>
              <Group justify="space-between">
                <Button
                  variant="default"
                  size="compact-xs"
                  leftSection={<ChevronLeft size={13} />}
                  onClick={() => setOpen(undefined)}
                >
                  All scenarios
                </Button>
                {!slot.readOnly && (
                  <IconButton
                    label="Delete scenario"
                    icon={Trash2}
                    onClick={() => {
                      slot.set(unlessEmpty(scenarios.toSpliced(open, 1)));
                      setOpen(undefined);
                    }}
                  />
                )}
              </Group>
              <ScenarioForm slot={slot.item(open)} />
            </>
          ) : (
            <>
              {!scenarios.length && (
                <Empty icon={FlaskConical} title="No scenarios yet">
                  A scenario is a scripted call with what should happen in it.
                </Empty>
              )}
              {scenarios.map(({ name }, index) => (
                <button key={index} className="row" onClick={() => setOpen(index)}>
                  <Text component="span">{name}</Text>
                </button>
              ))}
              {!slot.readOnly && <AddButton onClick={add}>Add scenario</AddButton>}
            </>
          )}
        </Stack>
      </aside>
    </>
  );
}
