import { BLANK_RULE } from "../agent/blanks";
import { COMPARISONS } from "../agent/kinds";
import type { Path, Rule } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { useKnownFields } from "../builder/useKnownFields";
import { ChoiceField, SuggestField } from "../fields/basic";
import { ListField } from "../fields/collections";
import type { Slot } from "../fields/slot";
import { ValueField } from "../fields/values";

const valueShape = (op: Rule["op"]) =>
  op === "in" || op === "not_in" ? "list" : op === "filled" || op === "empty" ? "none" : "one";

function RuleFields({ slot }: { slot: Slot<Rule> }) {
  const known = useKnownFields();
  const rule = slot.value!;
  const field = known.find(({ name }) => name === rule.field);
  const shape = valueShape(rule.op);
  const comparison = slot.as(rule.op, (op) => ({
    ...rule,
    op: op!,
    value: valueShape(op!) === shape ? rule.value : undefined,
  }));
  const value = slot.at("value");
  return (
    <>
      <SuggestField
        slot={slot.at("field").keeping("")}
        label="Field"
        placeholder="Choose or type"
        description={field?.description}
        options={known.map(({ name }) => name)}
      />
      <div className="pair" style={{ alignItems: "start" }}>
        <ChoiceField slot={comparison} label="Comparison" options={COMPARISONS} />
        {shape === "list" && <ValueField slot={value} label="Values" type="list" />}
        {shape === "one" &&
          (field?.allowed?.length ? (
            <SuggestField slot={value as Slot<string>} label="Value" options={field.allowed} />
          ) : (
            <ValueField slot={value} label="Value" type={field?.type === "list" ? "text" : field?.type} />
          ))}
      </div>
    </>
  );
}

export function RuleBuilder({ slot }: { slot: Slot<Path> }) {
  const rules = slot.at("rules");
  return (
    <>
      {(rules.value?.length ?? 0) > 1 && (
        <ChoiceField
          slot={slot.at("match")}
          label="Take it when"
          standard={DEFAULTS.Path.match}
          options={{ all: "All the rules hold", any: "Any rule holds" }}
        />
      )}
      <ListField slot={rules} noun="rule" blank={BLANK_RULE}>
        {(rule) => <RuleFields slot={rule} />}
      </ListField>
    </>
  );
}
