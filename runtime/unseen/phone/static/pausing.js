// Pauses and resumes that are on their way. No camera name means all cameras.

import { call, callUntilReached } from "./api.js";
import { changed, homeStatus, takeStatus } from "./home.js";
import { report } from "./notices.js";
import { asSentence } from "./wording.js";

const PATIENCE_MS = 3000;

const underWay = new Set();
// One at a time, so that a slow resume cannot undo a later pause.
let queue = Promise.resolve();

export const ordersUnderWay = () => [...underWay];
export const pause = (camera) => place({ camera, resume: false });
export const resume = (camera) => place({ camera, resume: true });

function place(request) {
  const order = { ...request, isLate: false };
  const sayLate = () => {
    order.isLate = true;
    changed();
  };
  const timer = setTimeout(sayLate, PATIENCE_MS);
  underWay.add(order);
  changed();
  queue = queue.then(async () => {
    await send(request, sayLate);
    clearTimeout(timer);
    underWay.delete(order);
    changed();
  });
}

async function send(request, onFailure) {
  const before = homeStatus();
  try {
    // A resume is tried once, because a camera must not come on long after the tap.
    const status = await (request.resume
      ? call("Pause", request)
      : callUntilReached("Pause", request, onFailure));
    // If the stream has spoken since, it may be ahead of this reply, and will not stay behind.
    if (homeStatus() === before) takeStatus(status);
  } catch ({ code, message }) {
    const outcome = request.resume ? "Could not resume." : "NOT paused.";
    report({ code, message: `${outcome} ${asSentence(message)}` });
  }
}
