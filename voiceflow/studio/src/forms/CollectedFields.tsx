import { Group } from "@mantine/core";

import type { CollectedField } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { ChoiceField, type FieldProps, SwitchField, TagsField, TextField } from "../fields/basic";
import { ListField } from "../fields/collections";

const TYPES: Record<NonNullable<CollectedField["type"]>, string> = {
  text: "Text",
  number: "Number",
  boolean: "Yes or no",
  date: "Date",
  time: "Time",
  phone: "Phone number",
  email: "Email address",
};

/** What a path collects, or a tool's parameters. */
export function CollectedFields(props: FieldProps<CollectedField[]> & { noun: string }) {
  return (
    <ListField {...props} blank={{ name: "" }} ordered>
      {(field) => {
        const { type = DEFAULTS.CollectedField.type, allowed } = field.value!;
        return (
          <>
            <div className="pair">
              <TextField slot={field.at("name").keeping("")} label="Name" placeholder="day" />
              <ChoiceField slot={field.at("type")} label="Type" options={TYPES} standard={type} />
            </div>
            <TextField slot={field.at("description")} label="Description" placeholder="The day they want" />
            {(type === "text" || allowed) && (
              <TagsField slot={field.at("allowed")} label="Allowed answers" placeholder={allowed ? "" : "Any answer"} />
            )}
            <Group>
              <SwitchField slot={field.at("required")} label="Required" standard={DEFAULTS.CollectedField.required} />
              <SwitchField slot={field.at("sensitive")} label="Sensitive" />
            </Group>
          </>
        );
      }}
    </ListField>
  );
}
