// The one-use code in a pairing link.

import { callUntilReached } from "./api.js";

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

// Resolves to the reason if the hub refuses the code, and otherwise to "".
export async function pairFromLink(onUnreachable) {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", location.pathname);
  try {
    if (code) await callUntilReached("Pair", { code, name: deviceName() }, onUnreachable);
    return "";
  } catch (refusal) {
    return refusal.code === "unauthenticated" ? SPENT : refusal.message;
  }
}
