// Pairs, follows the stream, and draws the views whenever something changes.

import { onUnpaired } from "./api.js";
import { drawCameras } from "./cameras.js";
import { forgetCorrections } from "./correction.js";
import { cancelDeletion } from "./deletion.js";
import { forgetDialogs, isInUse } from "./dialogs.js";
import { drawDiary, forgetDiary, loadDiary, refreshSearch } from "./diary.js";
import { byId, setText } from "./dom.js";
import * as home from "./home.js";
import "./keyboard.js";
import { clearNotices, report } from "./notices.js";
import { pairFromLink } from "./pairing.js";
import { drawQuestions } from "./questions.js";
import { watch } from "./stream.js";
import { currentView, drawTabs, openView } from "./tabs.js";
import { asSentence } from "./wording.js";

let stopWatching = () => {};
let reachable = true;
// From a reset until the stream has caught up: the held events that it has not sent again.
let unconfirmed = null;

function setReachable(isReachable) {
  reachable = isReachable;
  home.changed();
}

function handle({ reset, event, deleted, status }) {
  if (reset) unconfirmed = new Set(home.allEvents().map(({ id }) => id));
  if (event) {
    unconfirmed?.delete(event.id);
    home.takeEvent(event);
  }
  if (deleted) home.erase(deleted);
  if (status) {
    home.takeStatus(status);
    if (unconfirmed) finishReset();
  }
  setReachable(true);
}

function finishReset() {
  for (const id of unconfirmed) {
    if (isInUse(id)) home.loadEvent(id).catch(report);
    else home.drop(id);
  }
  unconfirmed = null;
  loadDiary();
  if (["connecting", "unpaired"].includes(currentView())) openView("questions");
}

async function start() {
  const lost = () => setReachable(false);
  // A refused code is no matter to a phone that is paired already, so the stream decides.
  const refusal = await pairFromLink(lost);
  setText(byId("pairing-refusal"), asSentence(refusal));
  stopWatching();
  stopWatching = watch(handle, lost);
}

function leave() {
  stopWatching();
  if (home.homeStatus()) setText(byId("pairing-refusal"), "");
  home.forgetHome();
  forgetDialogs();
  forgetDiary();
  forgetCorrections();
  cancelDeletion();
  clearNotices();
  setReachable(true);
  openView("unpaired");
}

const isOnScreen = (node) => node.getClientRects().length > 0;

function draw() {
  const focused = document.activeElement;
  byId("unreachable").hidden = reachable;
  drawTabs();
  drawCameras(reachable);
  drawQuestions();
  drawDiary();
  // Otherwise a screen reader would start again from the top of the page.
  if (!isOnScreen(focused)) {
    const heir = [...document.querySelectorAll("[data-takes-focus]")].find(isOnScreen);
    (heir ?? byId("title")).focus({ preventScroll: true });
  }
}

home.onChange(draw);
onUnpaired(leave);
document.querySelector("[data-view=diary]").addEventListener("click", refreshSearch);
addEventListener("hashchange", start);
start();
