/** The agent that is open in the builder: its unsaved work, its undo history and what is selected. */

import { create } from "zustand";

import type { Agent } from "../agent/types";
import { queries, SESSION } from "../api/client";
import { NOTHING, type Selection } from "../canvas/marks";
import { complain } from "../ui/dialogs";

const UNDO_DEPTH = 200;
const TYPING_PAUSE_MS = 1000;

interface Version {
  agent: Agent;
  selection: Selection;
}

interface Draft extends Version {
  id: string;
  saved: Agent;
  /** Of the saved draft that this work began from, so that a save cannot overwrite someone else's. */
  etag: string;
  dirty: boolean;
  past: Version[];
  future: Version[];
  lastEdit?: { place: string; at: number };
}

export const useDraft = create(() => ({}) as Draft);

// By person too: whoever signs in next on this browser neither sees nor clears this work.
const storageKey = (id: string) => `voiceflow.unsaved.${queries.getQueryData<{ id: string }>(SESSION)?.id}.${id}`;
let storageFull = false;

function update(changes: Partial<Draft>) {
  const draft = { ...useDraft.getState(), ...changes };
  const { id, agent, saved, etag } = draft;
  const dirty = agent !== saved && JSON.stringify(agent) !== JSON.stringify(saved);
  useDraft.setState({ ...draft, dirty });
  try {
    if (dirty) localStorage.setItem(storageKey(id), JSON.stringify({ agent, etag }));
    else localStorage.removeItem(storageKey(id));
  } catch {
    if (!storageFull) complain("This browser has no room to keep your unsaved changes. Save before you reload.");
    storageFull = true;
  }
}

/** Starts from the saved draft, or with `resume` from the unsaved work that this browser kept. */
export function openDraft(id: string, saved: Agent, etag: string, resume: boolean) {
  const kept: Partial<Draft> = resume ? JSON.parse(localStorage.getItem(storageKey(id)) ?? "{}") : {};
  update({ id, saved, agent: saved, etag, ...kept, past: [], future: [], selection: NOTHING, lastEdit: undefined });
}

export function markSaved(id: string, saved: Agent, etag: string) {
  if (id === useDraft.getState().id) update({ saved, etag });
  else localStorage.removeItem(storageKey(id));
}

/** Edits to one `place` in quick succession, such as typing, undo as one. */
export function edit(change: (agent: Agent) => Agent, options: { place?: string; select?: Selection } = {}) {
  const { agent, selection, past, lastEdit } = useDraft.getState();
  const { place, select = selection } = options;
  const continues = lastEdit && lastEdit.place === place && Date.now() - lastEdit.at < TYPING_PAUSE_MS;
  update({
    agent: change(agent),
    selection: select,
    past: continues ? past : [...past.slice(-UNDO_DEPTH), { agent, selection }],
    future: [],
    lastEdit: place ? { place, at: Date.now() } : undefined,
  });
}

function travel(from: "past" | "future", to: "past" | "future") {
  const { agent, selection, [from]: source, [to]: target } = useDraft.getState();
  const version = source.at(-1);
  if (version)
    update({ ...version, [from]: source.slice(0, -1), [to]: [...target, { agent, selection }], lastEdit: undefined });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

export const select = (selection: Selection) => useDraft.setState({ selection });
