import { APPROVAL_OUTCOMES, TOOL_OUTCOMES } from "./kinds";
import { HANG_UP } from "./names";
import type { Agent, Path, Rule, Step } from "./types";

export const BLANK_RULE: Rule = { field: "", op: "eq" };

export const blankAgent = (name: string): Agent => ({
  name,
  first_step: "greet",
  steps: [{ id: "greet", type: "line", say: "Hello, how can I help?" }],
});

export const outcomesOf = (step: Step | undefined) => (step?.type === "approval" ? APPROVAL_OUTCOMES : TOOL_OUTCOMES);

/** The kinds of path that suit a step, the usual one first. With no step: those that can be open anywhere. */
export function pathTypesFor(step: Step | undefined): Path["type"][] {
  if (!step) return ["ai", "rule", "event"];
  if (step.type === "branch") return ["rule", "ai", "always"];
  if (step.type === "action" || step.type === "approval") return ["outcome", "rule", "always", "event"];
  const runsTool = step.tool && step.tool !== HANG_UP;
  return ["ai", "rule", "always", "event", ...(runsTool ? (["outcome"] as const) : [])];
}

export function blankPath(type: Path["type"], to: string, step: Step | undefined): Path {
  if (type === "rule") return { type, to, rules: [BLANK_RULE] };
  if (type !== "outcome") return { type, to };
  const outcomes = Object.keys(outcomesOf(step)) as Path["outcome"][];
  return { type, to, outcome: outcomes.find((outcome) => !step?.paths?.some((path) => path.outcome === outcome)) };
}
