// The Questions view: one dialog at a time, with its controls under the thumb.

import { openCorrection } from "./correction.js";
import * as dialogs from "./dialogs.js";
import { button, byId, element, onSubmit, setText, setUsable, syncChildren } from "./dom.js";
import { dialogOf, hasDraft } from "./drafts.js";
import { isOpen } from "./home.js";
import { announce } from "./notices.js";
import { LEFT_OUT, canSendDraft, choose, finish, sendDraft, skip } from "./sending.js";
import { settler } from "./settling.js";
import { transcript } from "./transcript.js";
import { dayAndTimeOf, lengthComplaint, stateOf, timeOf } from "./wording.js";

const DELETED = "This event was deleted from the diary.";

const answerBox = byId("answer");
const conversation = byId("conversation");
// A double tap must not answer the next question.
const isSettled = settler();
let shown;
let step = "";
let announced = new Set();

const stepOf = (event) => `${event.id} ${event.state} ${event.questionId}`;
// Nothing that was drawn of a deleted event may remain.
const exchangeKey = (event) => `${event.id} ${dialogs.isDeleted(event)}`;

export function drawQuestions() {
  const current = dialogs.currentDialogs();
  shown = current.shown;
  announceNews(current.waiting);
  drawCount(current.waiting.filter(isOpen).length);
  syncChildren(
    byId("dialog-switcher"),
    current.waiting.length > 1 ? current.waiting : [],
    ({ id }) => id,
    chip,
  );
  syncChildren(conversation, shown ? [shown] : [], exchangeKey, exchange);
  byId("no-questions").hidden = Boolean(shown);
  conversation.hidden = byId("dialog-dock").hidden = !shown;
  const dialog = shown ? dialogOf(shown) : { draft: "" };
  drawTyped(dialog);
  byId("answer-form").setAttribute("aria-label", shown?.question?.text ?? "Answer");
  if (!shown) return;
  const isNewStep = step !== stepOf(shown);
  step = stepOf(shown);
  drawControls(
    dialog,
    current.waiting.some(({ id }) => id !== shown.id),
  );
  if (isNewStep || dialog.sending) scrollToLatest();
}

function announceNews(events) {
  for (const event of events.filter((event) => !announced.has(stepOf(event)))) {
    if (event.question) announce(`Question about ${event.camera}: ${event.question.text}`);
    if (event.description) announce(`Written in the diary: ${event.description.text}`);
  }
  announced = new Set(events.map(stepOf));
}

function drawCount(count) {
  setText(byId("waiting-count"), count ? String(count) : "");
  document.title = count ? `(${count}) unseen` : "unseen";
}

function chip({ id, camera, started }) {
  const node = button(`${camera} · ${timeOf(started)}`, () => dialogs.show(id));
  return { node, update: () => node.setAttribute("aria-pressed", id === shown.id) };
}

function exchange({ id, camera, started, cause }) {
  const when = dayAndTimeOf(started) + (cause === "sound" ? " · a sound" : "");
  const heading = element(
    "div",
    { class: "heading" },
    element("h2", {}, camera),
    element("p", {}, when),
  );
  const chat = transcript();
  const state = element("span", { class: "tag" });
  const sentence = element("p", { class: "sentence", dir: "auto" });
  const outcome = element(
    "div",
    { class: "outcome" },
    element("h3", {}, "Written in the diary"),
    sentence,
    state,
  );
  return {
    node: element("div", { class: "stack wide" }, heading, chat.node, outcome),
    update(event) {
      chat.update(event, dialogOf(event).sending);
      outcome.hidden = !event.description;
      setText(sentence, event.description?.text ?? "");
      setText(state, stateOf(event));
    },
  };
}

function noteOf(dialog) {
  if (!shown) return "";
  if (dialogs.isDeleted(shown)) return DELETED;
  return dialog.note || (shown.description && hasDraft(dialog) ? LEFT_OUT : "");
}

function drawTyped(dialog) {
  if (answerBox.value !== dialog.draft) answerBox.value = dialog.draft;
  setText(byId("answer-length"), lengthComplaint(dialog.draft));
  const note = noteOf(dialog);
  const kept = hasDraft(dialog) ? " Your text is kept below." : "";
  setText(byId("dialog-note"), note && note + kept);
}

function drawControls(dialog, othersWait) {
  // Text whose question has gone stays in its box, and Done waits until it is used or discarded.
  const isStranded = hasDraft(dialog) && (dialog.isStale || !isOpen(shown));
  byId("stranded").hidden = !isStranded;
  byId("reuse").hidden = !shown.question;
  byId("use-unsent").hidden = byId("correct").hidden = !shown.description;
  byId("answer-form").hidden = !isOpen(shown) && !isStranded;
  byId("shortcuts").hidden = !isOpen(shown);
  byId("review").hidden = isOpen(shown) || isStranded;
  setText(byId("done"), othersWait ? "Next" : "Done");
  syncChildren(byId("choices"), shown.question?.choices ?? [], String, (text) => ({
    node: button(text, () => choose(shown, text), { class: "choice" }),
  }));
  fitAnswerBox();

  const ready = isSettled(`${step} ${isStranded}`) && !dialog.sending;
  const answerable = ready && Boolean(shown.question);
  const isTooLong = Boolean(lengthComplaint(dialog.draft));
  for (const id of ["discard", "reuse", "use-unsent", "correct", "done"])
    setUsable(byId(id), ready);
  for (const node of [byId("skip"), ...byId("choices").children]) setUsable(node, answerable);
  setUsable(byId("finish"), ready && !isTooLong);
  setUsable(byId("send"), ready && canSendDraft(shown) && !isTooLong);
}

function fitAnswerBox() {
  answerBox.style.height = "";
  const borders = answerBox.offsetHeight - answerBox.clientHeight;
  if (answerBox.value) answerBox.style.height = `${answerBox.scrollHeight + borders}px`;
}

function scrollToLatest() {
  conversation.scrollTop = conversation.scrollHeight;
}

// The keyboard and a growing answer take their room from the conversation.
new ResizeObserver(scrollToLatest).observe(conversation);

answerBox.addEventListener("focus", () => dialogs.keepShown(shown));
answerBox.addEventListener("input", () => dialogs.setDraft(shown, answerBox.value));
answerBox.addEventListener("keydown", (key) => {
  if (key.key !== "Enter" || key.shiftKey || key.isComposing) return;
  key.preventDefault();
  byId("send").click();
});
// Taking the focus from the text box would close the keyboard.
byId("send").addEventListener("mousedown", (press) => press.preventDefault());
onSubmit(byId("answer-form"), () => sendDraft(shown));
byId("skip").addEventListener("click", () => skip(shown));
byId("finish").addEventListener("click", () => finish(shown));
byId("done").addEventListener("click", () => dialogs.dismiss(shown));
byId("correct").addEventListener("click", () => {
  dialogs.keepShown(shown);
  openCorrection(shown);
});
byId("reuse").addEventListener("click", () => dialogs.reuseDraft(shown));
byId("discard").addEventListener("click", () => {
  if (dialogs.isDeleted(shown)) dialogs.dismiss(shown);
  else dialogs.setDraft(shown, "");
});
byId("use-unsent").addEventListener("click", () => {
  const event = shown;
  openCorrection(event, dialogOf(event).draft, () => dialogs.setDraft(event, ""));
});
