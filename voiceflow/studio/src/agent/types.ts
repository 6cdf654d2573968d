/** The parts of the agent file, as the OpenAPI document describes them. */

import type { paths } from "../api/generated/schema";

type Item<List> = NonNullable<List> extends (infer Part)[] ? Part : never;

export type Agent = paths["/api/agents"]["post"]["requestBody"]["content"]["application/json"];
export type Step = Item<Agent["steps"]>;
export type Path = Item<Step["paths"]>;
export type Rule = Item<Path["rules"]>;
export type CollectedField = Item<Path["collect"]>;
export type Line = NonNullable<Step["say"]>;
export type Position = NonNullable<Step["position"]>;
export type Knowledge = NonNullable<Step["knowledge"]>;
export type ModelChoice = NonNullable<NonNullable<Agent["models"]>["reply"]>;
export type Variable = NonNullable<Agent["variables"]>[string];
export type Tool = Item<Agent["tools"]>;
export type Scenario = Item<Agent["scenarios"]>;
export type ScenarioTurn = Item<Scenario["turns"]>;
export type Expectation = NonNullable<Scenario["expect"]>;
