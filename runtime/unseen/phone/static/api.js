// Calls to the Home service, as protobuf JSON.

export const SERVICE = "/unseen.v1.Home";
const CALL_TIMEOUT_MS = 20_000;

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export class Unreachable extends Error {
  message = "The device is out of reach. Try again in a moment.";
}

let unpaired = () => {};

export function onUnpaired(listener) {
  unpaired = listener;
}

export async function call(method, request = {}) {
  let response, body;
  try {
    response = await fetch(`${SERVICE}/${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
    });
    body = await response.json();
  } catch {
    throw new Unreachable();
  }
  if (response.ok) return body;
  const refusal = new Refusal(body);
  if (refusal.code === "unauthenticated" && method !== "Pair") unpaired(refusal);
  throw refusal;
}

export const retryDelayMs = (failures) => Math.min(250 * 2 ** failures, 4000);

// Only for calls that are safe to repeat. "unavailable" may pass, as when a full disk is cleared.
export async function callUntilReached(method, request, onFailure = () => {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(method, request);
    } catch (error) {
      if (!(error instanceof Unreachable) && error.code !== "unavailable") throw error;
      onFailure(error);
      await new Promise((resume) => setTimeout(resume, retryDelayMs(failures)));
    }
  }
}
