// The Diary view: entries by day, a page at a time, with search.

import { callUntilReached } from "./api.js";
import { askToDeleteAll } from "./deletion.js";
import { digest } from "./digest.js";
import { byId, element, onSubmit, setText, setUsable, syncChildren } from "./dom.js";
import { entry } from "./entry.js";
import { allEvents, changed, takeEvent } from "./home.js";
import { announce, report } from "./notices.js";
import { counted, dayOf } from "./wording.js";

const TYPING_PAUSE_MS = 250;

const searchBox = byId("search");
// The pages read so far, and the only request whose reply is still wanted.
let listing = null;
let wanted = null;
let typing;

async function load(search, earlier) {
  const request = (wanted = { search, beforeId: earlier?.nextBeforeId });
  changed();
  try {
    const { events = [], nextBeforeId = 0 } = await callUntilReached("List", request);
    if (request !== wanted) return;
    for (const event of events) takeEvent(event, { winsTie: false });
    const ids = new Set([...(earlier?.ids ?? []), ...events.map(({ id }) => id)]);
    if (search !== listing?.search) byId("diary-scroller").scrollTop = 0;
    listing = { search, ids, nextBeforeId };
    if (search)
      announce(`${counted(ids.size, "entry", "entries")} found${nextBeforeId ? " so far" : ""}.`);
  } catch (refusal) {
    report(refusal);
  }
  if (request === wanted) wanted = null;
  changed();
}

export function loadDiary() {
  clearTimeout(typing);
  load(searchBox.value.trim());
}

// The stream keeps the whole diary current, but only the hub can say what matches a search.
export function refreshSearch() {
  if (!listing || listing.search) loadDiary();
}

export function forgetDiary() {
  listing = wanted = null;
  searchBox.value = "";
}

function listedEvents() {
  if (!listing) return [];
  const isListed = ({ id }) => (listing.search ? listing.ids.has(id) : id >= listing.nextBeforeId);
  const newestFirst = (a, b) => Date.parse(b.started) - Date.parse(a.started) || b.id - a.id;
  return allEvents().filter(isListed).sort(newestFirst);
}

function byDay(events) {
  const days = new Map();
  for (const event of events) {
    const date = new Date(event.started).toDateString();
    if (!days.has(date)) days.set(date, []);
    days.get(date).push(event);
  }
  return [...days];
}

function day() {
  const heading = element("h2", { class: "day" });
  const list = element("ul", { class: "stack" });
  const summary = digest();
  return {
    node: element("div", { class: "stack" }, heading, summary.node, list),
    update([, events]) {
      setText(heading, dayOf(events[0].started));
      summary.update(listing.search ? [] : events);
      syncChildren(list, events, ({ id }) => id, entry);
    },
  };
}

export function drawDiary() {
  const events = listedEvents();
  syncChildren(byId("days"), byDay(events), ([date]) => date, day);
  byId("older").hidden = !listing?.nextBeforeId;
  setUsable(byId("older"), !wanted);
  byId("no-entries").hidden = !listing || events.length > 0 || !byId("older").hidden;
  setText(byId("no-entries-reason"), listing?.search ? "Nothing matches" : "The diary is empty");
  byId("delete-all").hidden = !events.length || Boolean(listing.search);
}

searchBox.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(loadDiary, TYPING_PAUSE_MS);
});
onSubmit(byId("search-form"), loadDiary);
byId("older").addEventListener("click", () => load(listing.search, listing));
byId("delete-all").addEventListener("click", askToDeleteAll);
