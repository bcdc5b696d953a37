// Answers on their way to the hub. What was typed is either recorded or given back.

import { callUntilReached } from "./api.js";
import { allDialogs, amend, dialogOf, hasDraft } from "./drafts.js";
import { eventById, takeEvent } from "./home.js";
import { asSentence } from "./wording.js";

export const TOO_LATE = {
  ALREADY_ANSWERED: "That question was already answered on another phone.",
  CLOSED: "This conversation ended before your answer was sent.",
};
const NOT_YET = "Not sent yet. It will go as soon as the device is back.";
export const LEFT_OUT = "What you typed was not sent.";

const delivering = new Set();

export const positionOf = (event) => ({
  questionId: event.questionId ?? "",
  turnCount: event.turns?.length ?? 0,
});

export const canSendDraft = (event) =>
  Boolean(event.question) && hasDraft(dialogOf(event)) && !dialogOf(event).isStale;

export function sendDraft(event, finish = false) {
  const text = dialogOf(event).draft.trim();
  send(event, { questionId: event.questionId, text, isTyped: true, finish }, { draft: "" });
}

export const choose = (event, text) => send(event, { questionId: event.questionId, text });
export const skip = (event) => send(event, { questionId: event.questionId });
export const finish = (event) =>
  canSendDraft(event) ? sendDraft(event, true) : send(event, { finish: true });

// Sends what a reload broke off.
export function resumeSending() {
  for (const dialog of allDialogs()) if (dialog.sending && !delivering.has(dialog)) deliver(dialog);
}

function send(event, sending, changes = {}) {
  const dialog = dialogOf(event);
  const note = hasDraft(dialog) && !sending.isTyped ? LEFT_OUT : "";
  amend(dialog, { ...changes, sending, note, stays: true });
  deliver(dialog);
}

async function deliver(dialog) {
  delivering.add(dialog);
  const changes = await callHub(dialog).catch((refusal) =>
    givenBack(dialog, asSentence(refusal.message)),
  );
  delivering.delete(dialog);
  const event = eventById(dialog.id);
  amend(dialog, { ...(event && positionOf(event)), ...changes, sending: null });
}

// Resolves to the changes that the outcome makes to the dialog.
async function callHub(dialog) {
  const { questionId, text, finish } = dialog.sending;
  const sayRetrying = ({ code, message }) =>
    amend(dialog, { note: code ? `${NOT_YET} ${asSentence(message)}` : NOT_YET });
  if (questionId) {
    const method = text ? "Answer" : "Skip";
    const { event, outcome } = await callUntilReached(method, { questionId, text }, sayRetrying);
    takeEvent(event);
    if (outcome in TOO_LATE) {
      const changes = givenBack(dialog, TOO_LATE[outcome]);
      return { ...changes, isStale: hasDraft(changes) };
    }
  }
  if (finish) {
    amend(dialog, { sending: { finish } });
    takeEvent(await callUntilReached("Finish", { eventId: dialog.id }, sayRetrying));
  }
  return { note: hasDraft(dialog) ? LEFT_OUT : "" };
}

function givenBack({ sending, draft }, note) {
  return { draft: [sending.isTyped && sending.text, draft].filter(Boolean).join(" "), note };
}
