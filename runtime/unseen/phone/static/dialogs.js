// The resident's side of each dialog: what is typed, what is on its way, and which one is shown.

import { callUntilReached } from "./api.js";
import { allEvents, changed, eventById, isOpen, takeEvent } from "./home.js";
import { asSentence } from "./wording.js";

const TOO_LATE = {
  ALREADY_ANSWERED: "That question was already answered on another phone.",
  CLOSED: "This conversation ended before your answer was sent.",
};

const dialogs = new Map();
let shownId = null;

export function dialogOf(eventId) {
  if (!dialogs.has(eventId)) {
    dialogs.set(eventId, { draft: "", note: "", sending: null, questionId: "", tookPart: false });
  }
  return dialogs.get(eventId);
}

export const isInUse = (eventId) => eventId === shownId || Boolean(dialogs.get(eventId)?.draft);

// A dialog that has ended stays until it is dismissed if the resident had a hand in it.
function needsResident(event) {
  const dialog = dialogs.get(event.id);
  return isOpen(event) || dialog?.tookPart || dialog?.draft;
}

export function currentDialogs() {
  const waiting = allEvents()
    .filter(needsResident)
    .sort((a, b) => a.id - b.id);
  if (waiting.length && !waiting.some(({ id }) => id === shownId)) shownId = waiting[0].id;
  waiting.forEach(noticeMovedOn);
  return { waiting, shown: eventById(shownId) };
}

// Words typed for one question must not go to the next unawares.
function noticeMovedOn(event) {
  const dialog = dialogOf(event.id);
  const questionId = event.questionId ?? "";
  if (questionId === dialog.questionId) return;
  if (dialog.questionId && dialog.draft && !dialog.sending) {
    const wasAnswered = (event.turns?.length ?? 0) > dialog.turnCount;
    dialog.note = tooLate(wasAnswered ? "ALREADY_ANSWERED" : "CLOSED", dialog);
  }
  Object.assign(dialog, { questionId, turnCount: event.turns?.length ?? 0 });
}

function tooLate(outcome, dialog) {
  return TOO_LATE[outcome] + (dialog.draft ? " What you typed is kept below." : "");
}

// On a later visit, a new question matters more than the last sentence.
document.addEventListener("visibilitychange", () => {
  for (const dialog of dialogs.values()) dialog.tookPart = false;
});

export function show(eventId) {
  shownId = eventId;
  changed();
}

export function dismiss(eventId) {
  dialogs.delete(eventId);
  show(null);
}

export function forgetDialogs() {
  dialogs.clear();
  show(null);
}

export function setDraft(eventId, draft) {
  const dialog = dialogOf(eventId);
  dialog.draft = draft;
  if (!draft) dialog.note = "";
  changed();
}

export function sendDraft(event) {
  const typed = dialogOf(event.id).draft.trim();
  setDraft(event.id, "");
  send(event, "Answer", { questionId: event.questionId, text: typed }, typed);
}

export const choose = (event, text) =>
  send(event, "Answer", { questionId: event.questionId, text });
export const skip = (event) => send(event, "Skip", { questionId: event.questionId });
export const finish = (event) => send(event, "Finish", { eventId: event.id });

async function send(event, method, request, typed = "") {
  const dialog = dialogOf(event.id);
  const giveTypedBack = () => (dialog.draft = [typed, dialog.draft].filter(Boolean).join(" "));
  const sayRetrying = () => {
    dialog.note = "Not sent yet. It will go as soon as the device is back.";
    changed();
  };
  Object.assign(dialog, { sending: request, note: "", tookPart: true });
  changed();
  try {
    const reply = await callUntilReached(method, request, sayRetrying);
    takeEvent(method === "Finish" ? reply : reply.event);
    noticeMovedOn(eventById(event.id) ?? event);
    dialog.note = "";
    if (reply.outcome in TOO_LATE) {
      giveTypedBack();
      dialog.note = tooLate(reply.outcome, dialog);
    }
  } catch (refusal) {
    giveTypedBack();
    dialog.note = asSentence(refusal.message);
  }
  dialog.sending = null;
  changed();
}
