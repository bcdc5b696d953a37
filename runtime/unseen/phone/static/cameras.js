// The Cameras view, and the device's state at the top of every view.

import { call } from "./api.js";
import { button, byId, element, setText, setUsable, syncChildren } from "./dom.js";
import { homeStatus, takeStatus } from "./home.js";
import { report } from "./notices.js";
import { asSentence, sinceOf } from "./wording.js";

// The summary names the first of these that any camera is in.
const STATES = {
  OFFLINE: { words: "Offline", tone: "bad" },
  COVERED: { words: "Covered", tone: "bad" },
  PAUSED: { words: "Paused", tone: "idle" },
  CONNECTING: { words: "Connecting", tone: "idle" },
  ACTIVE: { words: "Activity", tone: "good" },
  WATCHING: { words: "Watching", tone: "good" },
  ENDED: { words: "Clip ended", tone: "idle" },
};
const UNKNOWN = { words: "Unknown", tone: "idle" };

const isPaused = (camera) => camera.state === "PAUSED";

async function pause(request) {
  const before = homeStatus();
  try {
    const status = await call("Pause", request);
    // If the stream has spoken since, it may be ahead of this reply, and will not stay behind.
    if (homeStatus() === before) takeStatus(status);
  } catch (error) {
    report(error);
  }
}

function drawState(node, state, share = "") {
  const { words, tone } = STATES[state] ?? UNKNOWN;
  setText(node, share ? `${share} ${words.toLowerCase()}` : words);
  node.dataset.tone = tone;
}

function drawSummary(cameras, reachable) {
  const state = Object.keys(STATES).find((state) =>
    cameras.some((camera) => camera.state === state),
  );
  const count = cameras.filter((camera) => camera.state === state).length;
  const isPartial = count < cameras.length && state !== "ACTIVE";
  byId("camera-summary").hidden = !state || !reachable;
  drawState(byId("camera-summary"), state, isPartial ? `${count} of ${cameras.length}` : "");
}

function cameraCard({ name }) {
  let paused;
  const state = element("p", { class: "state" });
  const detail = element("p", { class: "detail" });
  const since = element("p", { class: "detail" });
  const toggle = button("", () => pause({ camera: name, resume: paused }));
  const about = element("div", {}, element("h2", {}, name), state, detail, since);
  return {
    node: element("li", { class: "card camera" }, about, toggle),
    update(camera) {
      paused = isPaused(camera);
      drawState(state, camera.state);
      setText(detail, asSentence(camera.detail ?? ""));
      setText(since, camera.since ? sinceOf(camera.since) : "");
      setText(toggle, paused ? "Resume" : "Pause");
      toggle.setAttribute("aria-label", `${toggle.textContent} ${name}`);
    },
  };
}

export function drawCameras(reachable) {
  const { cameras = [], problems = [], version = "" } = homeStatus() ?? {};
  drawSummary(cameras, reachable);
  syncChildren(byId("problems"), [...new Set(problems)], String, (problem) => ({
    node: element("p", { class: "banner" }, asSentence(problem)),
  }));
  syncChildren(byId("camera-list"), cameras, ({ name }) => name, cameraCard);
  byId("cameras-stale").hidden = reachable;
  const note = cameras.length
    ? "A paused camera is closed until you resume it."
    : "No camera is set up.";
  setText(byId("camera-footnote"), `${note}\nunseen ${version}`);
  byId("camera-dock").hidden = !cameras.length;
  setUsable(byId("pause-all"), !cameras.every(isPaused));
  setUsable(byId("resume-all"), cameras.some(isPaused));
}

byId("pause-all").addEventListener("click", () => pause({}));
byId("resume-all").addEventListener("click", () => pause({ resume: true }));
