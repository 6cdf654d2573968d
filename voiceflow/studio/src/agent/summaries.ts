import { asText } from "../ui/format";
import { COMPARISONS, OUTCOMES } from "./kinds";
import { ANYWHERE, BACK, HANG_UP } from "./names";
import type { Line, Path, Rule, Step } from "./types";

const firstText = (line: Line | undefined) =>
  String((typeof line === "object" ? Object.values(line ?? {})[0] : line) ?? "");

function ruleSummary({ field = "", op, value }: Rule) {
  const shown = Array.isArray(value) ? value.map(asText).join(", ") : asText(value ?? "");
  return `${field.replace("recipient_data.", "")} ${COMPARISONS[op] ?? ""} ${shown}`.trim();
}

export function pathSummary(path: Path): string {
  switch (path.type) {
    case "ai":
      return String(path.when || path.description || "No condition yet");
    case "rule":
      return path.rules?.map(ruleSummary).join(path.match === "any" ? " or " : " and ") || "No rules yet";
    case "event":
      return path.event || "No event yet";
    case "outcome":
      return path.outcome ? OUTCOMES[path.outcome] : "No outcome yet";
    case "always":
      return "Always";
  }
}

export function stepSummary(step: Step): string {
  if (step.todo) return `To do: ${step.todo}`;
  switch (step.type) {
    case "reply":
      return step.instructions || firstText(step.say);
    case "line":
      return step.say ? `“${firstText(step.say)}”` : "";
    case "branch":
      return "Moves on at once, without speaking";
    case "action":
      return step.tool === HANG_UP ? "Ends the call" : step.tool ? `Runs ${step.tool}` : "";
    case "approval":
      return step.instructions || firstText(step.say) || "Asks a team member";
  }
}

export const placeName = (id: string) => (id === ANYWHERE ? "Anywhere" : id === BACK ? "Go back" : id);
