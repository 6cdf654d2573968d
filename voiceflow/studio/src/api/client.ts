import { MutationCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import withHooks from "openapi-react-query";

import { complain } from "../ui/dialogs";
import { asSentence } from "../ui/format";
import type { paths } from "./generated/schema";
import type { Finding } from "./types";

declare module "@tanstack/react-query" {
  interface Register {
    mutationMeta: { changesNothing?: boolean; showsItsError?: boolean };
  }
}

export const SESSION = ["session"];

/** The server's one line on why it refused, as a sentence. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly findings: Finding[] = [],
  ) {
    super(asSentence(detail));
  }
}

export const client = createClient<paths>();

client.use({
  async onResponse({ response }) {
    if (response.ok) return;
    if (response.status === 401) queries.setQueryData(SESSION, null);
    const problem = await response.json().catch(() => ({}));
    throw new Refusal(response.status, problem.detail ?? `the server answered ${response.status}`, problem.findings);
  },
  onError: () => new Refusal(0, "the server cannot be reached"),
});

export const api = withHooks(client);

/** Every refusal throws, so a request that returns has its data. */
export const answer = async <T>(request: Promise<{ data?: T }>) => (await request).data as T;

/** Options for a route whose path names one thing. */
export const byId = (id: string) => ({ params: { path: { id } } });
export const byName = (name: string) => ({ params: { path: { name } } });

/** Options that send a file's bytes as they are. */
export const upload = (file: Blob) => ({
  body: file as never,
  bodySerializer: () => file,
  headers: { "Content-Type": "application/octet-stream" },
});

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof Refusal && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
  // A change anywhere refreshes what is on screen, so no page needs to know what depends on what.
  mutationCache: new MutationCache({
    onSuccess: (_data, _variables, _result, { meta }) => void (meta?.changesNothing || queries.invalidateQueries()),
    onError: (error, _variables, _result, { meta }) => void (meta?.showsItsError || complain(error.message)),
  }),
});
