// The Questions view: one dialog at a time, with its controls under the thumb.

import { openCorrection } from "./correction.js";
import * as dialogs from "./dialogs.js";
import { button, byId, element, onSubmit, setText, setUsable, syncChildren } from "./dom.js";
import { changed, isOpen } from "./home.js";
import { announce } from "./notices.js";
import { transcript } from "./transcript.js";
import { dayAndTimeOf, lengthComplaint, stateOf, timeOf } from "./wording.js";

// New controls ignore taps for this long, so a double tap cannot answer the next question.
const SETTLE_MS = 500;

const answerBox = byId("answer");
const conversation = byId("conversation");
let shown;
let step = "";
let settling = null;
let announced = new Set();

const stepOf = (event) => `${event.id} ${event.state} ${event.questionId}`;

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
  syncChildren(conversation, shown ? [shown] : [], ({ id }) => id, exchange);
  byId("no-questions").hidden = Boolean(shown);
  conversation.hidden = byId("dialog-dock").hidden = !shown;
  const dialog = shown ? dialogs.dialogOf(shown.id) : { draft: "", note: "" };
  drawTyped(dialog);
  byId("answer-form").setAttribute("aria-label", shown?.question?.text ?? "Answer");
  if (!shown) return;
  const isNewStep = step !== stepOf(shown);
  if (isNewStep) settle();
  drawControls(
    dialog,
    current.waiting.some(({ id }) => id !== shown.id),
  );
  if (isNewStep || dialog.sending) scrollToLatest();
}

function settle() {
  step = stepOf(shown);
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = null;
    changed();
  }, SETTLE_MS);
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
      chat.update(event, dialogs.dialogOf(id).sending);
      outcome.hidden = isOpen(event);
      setText(sentence, event.description?.text ?? "");
      setText(state, stateOf(event));
    },
  };
}

function drawTyped({ draft, note }) {
  if (answerBox.value !== draft) answerBox.value = draft;
  setText(byId("answer-length"), lengthComplaint(draft));
  setText(byId("dialog-note"), note);
  setText(byId("unsent"), draft.trim());
  byId("use-unsent").hidden = !draft.trim();
}

function drawControls({ draft, sending }, othersWait) {
  byId("answer-form").hidden = !isOpen(shown);
  byId("review").hidden = isOpen(shown);
  setText(byId("done"), othersWait ? "Next" : "Done");
  syncChildren(byId("choices"), shown.question?.choices ?? [], String, (text) => ({
    node: button(text, () => dialogs.choose(shown, text), { class: "choice" }),
  }));
  fitAnswerBox();

  const ready = !settling && !sending;
  const answerable = ready && Boolean(shown.question);
  for (const id of ["finish", "use-unsent", "correct", "done"]) setUsable(byId(id), ready);
  for (const node of [byId("skip"), ...byId("choices").children]) setUsable(node, answerable);
  setUsable(byId("send"), answerable && Boolean(draft.trim()) && !lengthComplaint(draft));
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

answerBox.addEventListener("input", () => dialogs.setDraft(shown.id, answerBox.value));
answerBox.addEventListener("keydown", (key) => {
  if (key.key !== "Enter" || key.shiftKey || key.isComposing) return;
  key.preventDefault();
  byId("send").click();
});
// Taking the focus from the text box would close the keyboard.
byId("send").addEventListener("mousedown", (press) => press.preventDefault());
onSubmit(byId("answer-form"), () => dialogs.sendDraft(shown));
byId("skip").addEventListener("click", () => dialogs.skip(shown));
byId("finish").addEventListener("click", () => dialogs.finish(shown));
byId("done").addEventListener("click", () => dialogs.dismiss(shown.id));
byId("correct").addEventListener("click", () => openCorrection(shown));
byId("use-unsent").addEventListener("click", () => {
  const { id } = shown;
  openCorrection(shown, dialogs.dialogOf(id).draft, () => dialogs.setDraft(id, ""));
});
