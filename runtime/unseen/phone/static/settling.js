// A control whose meaning has just changed ignores taps, as they were aimed at what it was.

import { changed } from "./home.js";

// Longer than a slow double tap.
const SETTLE_MS = 600;

// Gives a function that takes the present meaning, and says whether it has stood long enough.
export function settler() {
  let last, timer;
  return (meaning) => {
    if (meaning !== last) {
      last = meaning;
      clearTimeout(timer);
      timer = setTimeout(() => {
        timer = null;
        changed();
      }, SETTLE_MS);
    }
    return !timer;
  };
}
