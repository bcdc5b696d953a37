// Passing messages: for a screen reader alone, or for everyone.

import { byId, element } from "./dom.js";
import { asSentence } from "./wording.js";

const NOTICE_MS = 8000;

function post(region, text) {
  const notice = element("span", {}, text);
  region.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

export const announce = (text) => post(byId("announcer"), text);

export function report(error) {
  // The pairing screen says it better.
  if (error.code === "unauthenticated") return;
  byId("toast").replaceChildren();
  post(byId("toast"), asSentence(error.message));
}

export function clearNotices() {
  for (const id of ["announcer", "toast"]) byId(id).replaceChildren();
}
