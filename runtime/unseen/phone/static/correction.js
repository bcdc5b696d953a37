// The sheet in which the resident rewrites a sentence.

import { call } from "./api.js";
import { byId, onSubmit, setText, setUsable } from "./dom.js";
import { takeEvent } from "./home.js";
import { announce } from "./notices.js";
import { asSentence, lengthComplaint } from "./wording.js";

const sheet = byId("correction");
const textBox = byId("correction-text");
// A phone's back gesture closes the sheet, and is easily made by mistake.
const unsaved = new Map();
let editing;

export function openCorrection(event, offered, onSaved = () => {}) {
  editing = { eventId: event.id, onSaved };
  textBox.value = offered ?? unsaved.get(event.id) ?? event.description.text;
  check();
  sheet.showModal();
}

export function forgetCorrections() {
  unsaved.clear();
  textBox.value = "";
  sheet.close();
}

function check(failure = "") {
  const complaint = lengthComplaint(textBox.value);
  setText(byId("correction-note"), complaint || failure);
  setUsable(byId("correction-save"), Boolean(textBox.value.trim()) && !complaint);
}

function discard() {
  unsaved.delete(editing.eventId);
  sheet.close();
}

async function save() {
  const edit = editing;
  setUsable(byId("correction-save"), false);
  try {
    takeEvent(await call("Correct", { eventId: edit.eventId, text: textBox.value }));
  } catch (error) {
    check(asSentence(error.message));
    return;
  }
  if (editing === edit) discard();
  edit.onSaved();
  announce("Correction saved.");
}

textBox.addEventListener("input", () => {
  unsaved.set(editing.eventId, textBox.value);
  check();
});
byId("correction-cancel").addEventListener("click", discard);
onSubmit(byId("correction-form"), save);
