import type { Agent } from "../agent/types";

/** The pages of Settings, each with the keys of the agent file that it edits. */
export const SECTIONS = {
  welcome: { title: "Welcome and briefing", keys: ["name", "welcome", "briefing", "first_step"] },
  variables: { title: "Variables", keys: ["variables"] },
  models: { title: "Models", keys: ["models", "decision_guidance"] },
  voice: { title: "Voice and languages", keys: ["voice", "languages", "recogniser"] },
  call: { title: "On the call", keys: ["call"] },
  tools: { title: "Tools", keys: ["tools"] },
  knowledge: { title: "Knowledge", keys: ["knowledge", "libraries"] },
  webhook: { title: "Webhook", keys: ["webhook"] },
  file: { title: "Import and export", keys: [] },
} satisfies Record<string, { title: string; keys: (keyof Agent)[] }>;

export type SectionName = keyof typeof SECTIONS;

export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];

export const sectionOf = (setting: string | null) =>
  SECTION_NAMES.find((name) => SECTIONS[name].keys.some((key) => key === setting));
