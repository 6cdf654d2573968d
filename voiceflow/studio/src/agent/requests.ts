import { answer, client } from "../api/client";
import type { Agent } from "./types";

/** With the agent's ID, errors that its saved draft already has keep their grace. */
export async function checkAgent(agent: Agent, agent_id: string, signal?: AbortSignal) {
  return (await answer(client.POST("/api/check", { body: agent, params: { query: { agent_id } }, signal }))).findings;
}
