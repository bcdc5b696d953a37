// What this phone knows of the home. Replies and the stream may overtake each other.

import { callUntilReached } from "./api.js";

export const home = { status: null };

const events = new Map();
const heardOnStream = new Set();
const erased = new Set();
let redraw = () => {};
let redrawIsDue = false;

export function onChange(listener) {
  redraw = listener;
}

export function changed() {
  if (redrawIsDue) return;
  redrawIsDue = true;
  queueMicrotask(() => {
    redrawIsDue = false;
    redraw();
  });
}

export const eventById = (id) => events.get(id);
export const allEvents = () => [...events.values()];
export const isOpen = (event) => event.state === "OPEN";
export const isCorrected = (event) => event.description?.review === "corrected";

function progress(event) {
  if (isOpen(event)) return 2 * (event.turns?.length ?? 0) + (event.question ? 1 : 0);
  return isCorrected(event) ? Infinity : Number.MAX_SAFE_INTEGER;
}

function lead(event) {
  if (!events.has(event.id)) return 1;
  const [theirs, ours] = [progress(event), progress(events.get(event.id))];
  return Number(theirs > ours) - Number(theirs < ours);
}

// Maps never change, and only some messages carry them.
function hold(event, isNewest) {
  if (erased.has(event.id)) return;
  const held = events.get(event.id);
  const { maps, labels } = held?.maps ? held : event;
  events.set(event.id, { ...(isNewest ? event : held), maps, labels });
  changed();
}

// The stream is in order, so it can only be behind a reply.
export function takeStreamed(event) {
  if (lead(event) >= 0) heardOnStream.add(event.id);
  hold(event, heardOnStream.has(event.id));
}

export function takeReply(event, { winsTie = true } = {}) {
  const ahead = lead(event);
  if (ahead > 0) heardOnStream.delete(event.id);
  hold(event, ahead > 0 || (ahead === 0 && winsTie));
}

export function takeStatus(status) {
  home.status = status;
  changed();
}

// Lets go of an event that may still be on the device.
export function drop(id) {
  events.delete(id);
  heardOnStream.delete(id);
  changed();
}

// A late reply cannot bring an erased event back.
export function erase(id) {
  erased.add(id);
  drop(id);
}

export function forgetHome() {
  for (const id of events.keys()) drop(id);
  erased.clear();
  takeStatus(null);
}

export async function loadEvent(eventId) {
  const { events: [event] = [] } = await callUntilReached("List", { eventId, withMaps: true });
  if (event) takeReply(event);
  else erase(eventId);
}
