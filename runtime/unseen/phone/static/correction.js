// The sheet in which the resident rewrites a sentence.

import { call } from "./api.js";
import { byId, onSubmit, setText, setUsable } from "./dom.js";
import { changed, eventById, isErased, loadEvent, takeEvent } from "./home.js";
import { announce } from "./notices.js";
import { settler } from "./settling.js";
import { shelf } from "./storage.js";
import { asSentence, lengthComplaint } from "./wording.js";

const DELETED = "This entry was deleted, so your correction cannot be saved.";

const sheet = byId("correction");
const textBox = byId("correction-text");
const stored = shelf("correction");
// A phone's back gesture closes the sheet, and is easily made by mistake.
// Each is `{ eventId, text, replaces, isContested, isOpen }`.
const unsaved = new Map(stored.items().map((edit) => [edit.eventId, edit]));
// A double tap on Save must not overrule another phone.
const isSettled = settler();
let editing, afterSaving;
let saving = null;
let failure = "";

export function openCorrection(event, offered, onSaved = () => {}) {
  const replaces = event.description?.text;
  const fresh = { eventId: event.id, text: offered ?? replaces, replaces };
  open(unsaved.get(event.id) ?? fresh, onSaved);
}

function open(edit, onSaved) {
  [editing, afterSaving, failure] = [edit, onSaved, ""];
  textBox.value = edit.text;
  if (unsaved.has(edit.eventId)) keep(edit, { isOpen: true });
  drawCorrection();
  sheet.showModal();
}

// Brings back the sheet that a reload closed.
export function resumeCorrection() {
  const edit = [...unsaved.values()].find(({ isOpen }) => isOpen);
  if (edit && !editing) open(edit, () => {});
}

export const correctionsInUse = () => [...unsaved.keys(), ...(editing ? [editing.eventId] : [])];

function keep(edit, changes) {
  unsaved.set(edit.eventId, Object.assign(edit, changes));
  stored.put(edit.eventId, edit);
  changed();
}

function discard(edit) {
  unsaved.delete(edit.eventId);
  stored.remove(edit.eventId);
  if (edit === editing) close();
}

function close() {
  editing = null;
  textBox.value = "";
  setText(byId("correction-theirs"), "");
  sheet.close();
}

export function forgetCorrections() {
  unsaved.clear();
  stored.clear();
  close();
}

export function drawCorrection() {
  // An edit of a deleted sentence would be a copy of it that nothing leads to.
  for (const edit of unsaved.values()) if (isErased(edit.eventId) && !edit.isOpen) discard(edit);
  if (!editing) return;
  const { eventId, text, replaces, isContested } = editing;
  const obstacle = isErased(eventId) ? DELETED : lengthComplaint(text);
  const theirs = isContested && !isErased(eventId) ? replaces : "";
  byId("correction-contest").hidden = !theirs;
  setText(byId("correction-theirs"), theirs);
  setText(byId("correction-note"), obstacle || failure);
  const isReady = (isSettled(theirs) || !theirs) && saving !== editing;
  setUsable(byId("correction-save"), isReady && Boolean(text.trim()) && !obstacle);
}

// Resolves to the sentence that the diary now has, which may be another phone's.
async function submit({ eventId, text, replaces }) {
  try {
    const event = await call("Correct", { eventId, text, replaces });
    takeEvent(event);
    return { sentence: event.description.text, isOurs: true };
  } catch (refusal) {
    if (refusal.code !== "aborted") throw refusal;
    await loadEvent(eventId);
    return { sentence: eventById(eventId)?.description?.text, isOurs: false };
  }
}

async function save() {
  const [edit, onSaved, { text }] = [editing, afterSaving, editing];
  [saving, failure] = [edit, ""];
  keep(edit, { isOpen: true });
  try {
    const { sentence, isOurs } = await submit(edit);
    if (isOurs) {
      onSaved();
      announce("Correction saved.");
    }
    // More may have been typed meanwhile, or all of it cancelled.
    if (isOurs && edit.text === text) discard(edit);
    else if (unsaved.get(edit.eventId) === edit)
      keep(edit, { replaces: sentence, isContested: !isOurs });
  } catch (error) {
    if (edit === editing) failure = asSentence(error.message);
  }
  if (saving === edit) saving = null;
  changed();
}

textBox.addEventListener("input", () => {
  failure = "";
  keep(editing, { text: textBox.value, isOpen: true });
});
sheet.addEventListener("close", () => {
  // This event comes late, and the sheet may have been opened again.
  if (sheet.open || !editing) return;
  if (unsaved.has(editing.eventId)) keep(editing, { isOpen: false });
  close();
});
byId("correction-cancel").addEventListener("click", () => discard(editing));
onSubmit(byId("correction-form"), save);
