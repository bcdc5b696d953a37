// The resident's side of each dialog. It is stored for as long as something in it is unsent.

import { changed } from "./home.js";
import { shelf } from "./storage.js";

const BLANK = {
  draft: "",
  // The draft was typed for a question that another phone has answered since.
  isStale: false,
  // `{ questionId, text, isTyped, finish }`: an answer or a skip, a finish, or both in turn.
  sending: null,
  note: "",
  // The question as last seen, and how many came before it.
  questionId: "",
  turnCount: 0,
  // Keeps the dialog on screen after it has ended, until it is dismissed.
  stays: false,
};

const stored = shelf("dialog");
const dialogs = new Map(stored.items().map((dialog) => [dialog.id, { ...BLANK, ...dialog }]));

export const allDialogs = () => [...dialogs.values()];
export const hasDraft = (dialog) => Boolean(dialog.draft.trim());
export const hasUnsent = (dialog) => hasDraft(dialog) || Boolean(dialog.sending);

// The heading is copied, because a draft outlives a deleted event.
export function dialogOf({ id, camera, started, cause }) {
  if (!dialogs.has(id)) dialogs.set(id, { ...BLANK, id, camera, started, cause });
  return dialogs.get(id);
}

export function amend(dialog, changes) {
  // A late reply must not store again what has been forgotten.
  if (dialogs.get(dialog.id) !== dialog) return;
  const wasStored = hasUnsent(dialog);
  Object.assign(dialog, changes);
  if (hasUnsent(dialog)) stored.put(dialog.id, dialog);
  else if (wasStored) stored.remove(dialog.id);
  changed();
}

export function forgetDialog({ id }) {
  dialogs.delete(id);
  stored.remove(id);
}

export function forgetDrafts() {
  dialogs.clear();
  stored.clear();
}
