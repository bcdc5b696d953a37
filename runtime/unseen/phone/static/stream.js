// Watch, kept alive across sleep, a lost network and a restart of the hub.

import { SERVICE, call, retryDelayMs } from "./api.js";

// The hub sends a heartbeat every 15 s.
const SILENCE_MS = 40_000;
// Each delivery redraws the page, so a burst of updates is handed over in few.
const BETWEEN_DELIVERIES_MS = 100;

// Returns a function that stops watching. `onLost` is called at once, and again with the reason.
export function watch(onUpdate, onLost) {
  let source, timer;
  let cursor = "";
  let failures = 0;
  let isStopped = false;
  let lastDelivery = -Infinity;
  const arrived = [];

  function after(delayMs, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delayMs);
  }

  // EventSource hides the status code, and a call does not. Status also renews the cookie.
  function checkStatus() {
    call("Status").catch((error) => {
      const isStillLost = failures > 0 && !isStopped;
      if (isStillLost) onLost(error);
    });
  }

  function disconnect() {
    clearTimeout(timer);
    source?.close();
  }

  // A hidden tab lets go, since a browser has only six connections to a host.
  function reconnect() {
    disconnect();
    if (document.hidden) return;
    source = new EventSource(`${SERVICE}/Watch?${new URLSearchParams({ cursor })}`);
    source.onmessage = receive;
    source.onerror = fail;
    after(SILENCE_MS, fail);
  }

  function receive(message) {
    const update = JSON.parse(message.data);
    cursor = update.cursor ?? "";
    failures = 0;
    after(SILENCE_MS, fail);
    if (arrived.push(update) > 1) return;
    setTimeout(deliver, Math.max(0, lastDelivery + BETWEEN_DELIVERIES_MS - performance.now()));
  }

  function deliver() {
    for (const update of arrived.splice(0)) onUpdate(update);
    lastDelivery = performance.now();
  }

  function fail() {
    disconnect();
    deliver();
    after(retryDelayMs(failures++), reconnect);
    onLost();
    checkStatus();
  }

  document.addEventListener("visibilitychange", reconnect);
  reconnect();
  checkStatus();
  return () => {
    isStopped = true;
    document.removeEventListener("visibilitychange", reconnect);
    disconnect();
    arrived.length = 0;
  };
}
