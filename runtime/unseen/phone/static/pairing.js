// The one-use code in a pairing link, and the screen of a phone that is not paired.

import { callUntilReached } from "./api.js";
import { byId, setText } from "./dom.js";
import { shelf } from "./storage.js";

const SPENT = "The code in that link has been used, or has expired.";
const DEVICES = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/Macintosh/, "Mac"],
  [/Windows/, "Windows"],
  [/Linux|CrOS/, "Linux"],
];
// Each of these also names the ones after it.
const BROWSERS = [
  [/Edg/, "Edge"],
  [/Firefox|FxiOS/, "Firefox"],
  [/Chrome|CriOS/, "Chrome"],
  [/Safari/, "Safari"],
];

function deviceName() {
  const nameIn = (table) => table.find(([pattern]) => pattern.test(navigator.userAgent))?.[1];
  return `${nameIn(BROWSERS) ?? "Browser"} on ${nameIn(DEVICES) ?? "a phone"}`;
}

// Until the hub has answered. It lets the same attempt use a code again, in case a reply was lost.
const unanswered = shelf("pairing");

function newAttempt() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The link in the address bar, or else one that a reload broke off, if any.
export function takeLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", location.pathname);
  const [earlier] = unanswered.items();
  if (!code || code === earlier?.code) return earlier;
  const link = { code, attempt: newAttempt() };
  unanswered.clear();
  unanswered.put(link.attempt, link);
  return link;
}

// Resolves to the reason if the hub refuses the code, and otherwise to "".
export async function pair({ code, attempt }, onFailure) {
  try {
    await callUntilReached("Pair", { code, attempt, name: deviceName() }, onFailure);
    return "";
  } catch (refusal) {
    return refusal.code === "unauthenticated" ? SPENT : refusal.message;
  } finally {
    unanswered.remove(attempt);
  }
}

export function sayWhyUnpaired({ message }) {
  const isRevoked = /\brevoked\b/.test(message);
  setText(
    byId("unpaired-title"),
    isRevoked ? "This phone’s pairing was revoked" : "This phone is not paired",
  );
}
