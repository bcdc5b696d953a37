// A day's digest, under its heading in the diary. The hub words it, for the phone's time zone.

import { call } from "./api.js";
import { element, setText } from "./dom.js";

const SETTLE_MS = 300;

function localDay(timestamp) {
  const date = new Date(timestamp);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function digest() {
  const node = element("p", { class: "digest", hidden: "" });
  let shown, timer;

  async function load(day, wanted) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const { text = "" } = await call("Digest", { day, timeZone }).catch(() => ({}));
    if (wanted !== shown) return;
    setText(node, text);
    node.hidden = !text;
  }

  return {
    node,
    update(events) {
      const wanted = events.map(({ id, state }) => id + state).join();
      if (wanted === shown) return;
      shown = wanted;
      clearTimeout(timer);
      // One entry is its own digest.
      if (events.length < 2) node.hidden = true;
      else timer = setTimeout(load, SETTLE_MS, localDay(events[0].started), wanted);
    },
  };
}
