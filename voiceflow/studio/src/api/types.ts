import type { ClientPathsWithMethod, MethodResponse } from "openapi-fetch";

import type { client } from "./client";
import type { components } from "./generated/schema";

export type Schemas = components["schemas"];

export type Answer<
  Method extends "get" | "post",
  Path extends ClientPathsWithMethod<typeof client, Method>,
> = MethodResponse<typeof client, Method, Path>;

export type AgentSummary = Schemas["AgentSummary"];
export type AgentView = Schemas["AgentView"];
export type Finding = Schemas["FindingView"];
export type Imported = Schemas["ConvertedFlow"];
export type CallRecord = Schemas["RecordView"];
export type CallView = Schemas["CallDetail"];
export type Campaign = Schemas["CampaignView"];
