import { Button, Menu, Text } from "@mantine/core";
import { useState } from "react";

import { renameTool } from "../agent/edits";
import { TOOL_KINDS } from "../agent/kinds";
import { HANG_UP, unusedName } from "../agent/names";
import type { Tool } from "../agent/types";
import { edit } from "../builder/draft";
import { useAgentSlot } from "../builder/useAgentSlot";
import { AddButton } from "../fields/collections";
import { NameField } from "../fields/NameField";
import { unlessEmpty } from "../fields/slot";
import { ToolForm } from "../forms/ToolForm";
import { Fold } from "../ui/Fold";
import { Tag } from "../ui/Tag";

export function ToolSettings() {
  const [, agent] = useAgentSlot();
  const [added, setAdded] = useState<number>();
  const slot = agent.at("tools");
  const tools = slot.value ?? [];
  const names = tools.map((tool) => tool.name);
  function add(type: Tool["type"]) {
    setAdded(tools.length);
    slot.set([...tools, { name: unusedName(type, names), type }]);
  }
  return (
    <>
      <Text c="dimmed">
        What the agent can do besides talk: look something up, book it, send a message or put the caller through. An
        Action step runs a tool, and an AI reply may choose one.
      </Text>
      {tools.map((tool, index) => (
        <div key={`${index}/${tools.length}`} className="box">
          <Fold
            startOpen={index === added}
            title={
              <>
                {tool.name} <Tag tone="teal">{TOOL_KINDS[tool.type]}</Tag>
                {tool.writes_enabled === false && <Tag tone="amber">Cannot write yet</Tag>}
              </>
            }
          >
            <NameField
              label="Name"
              name={tool.name}
              taken={[...names, HANG_UP]}
              readOnly={slot.readOnly}
              onRename={(name) => edit((current) => renameTool(current, tool.name, name))}
            />
            <ToolForm slot={slot.item(index)} />
            {!slot.readOnly && (
              <Button
                variant="default"
                size="xs"
                w="fit-content"
                onClick={() => slot.set(unlessEmpty(tools.toSpliced(index, 1)))}
              >
                Remove this tool
              </Button>
            )}
          </Fold>
        </div>
      ))}
      {!slot.readOnly && (
        <Menu position="bottom-start">
          <Menu.Target>
            <AddButton>Add tool</AddButton>
          </Menu.Target>
          <Menu.Dropdown>
            {Object.entries(TOOL_KINDS).map(([type, label]) => (
              <Menu.Item key={type} onClick={() => add(type as Tool["type"])}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  );
}
