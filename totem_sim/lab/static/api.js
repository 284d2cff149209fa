// Talking to the server.

import { redraw } from "./page.js";

export const RETRY_MS = 1000;
const LOST = "The lab's server is not answering.";

// `returns` counts the times that a lost server has come back.
export const link = { isLost: false, returns: 0, project: null };

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The server has judged the request, so that asking again would be of no use.
export class Refusal extends Error {}

async function post(route, body, signal) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(link.project && { "X-Project": link.project }) },
    body: JSON.stringify(body),
    signal,
  };
  const response = await fetch(`api/${route}`, request).catch((error) => dropped(error, signal));
  if (link.isLost) {
    Object.assign(link, { isLost: false, returns: link.returns + 1 });
    redraw();
  }
  if (response.ok) return response;
  const message = (await response.json().catch(() => null))?.error;
  if (message && response.status > 500) throw new Error(message);
  throw new Refusal(message ?? "The lab's server failed; its terminal says more.");
}

function dropped(error, signal) {
  if (signal?.aborted) throw error;
  link.isLost = true;
  redraw();
  throw new Error(LOST);
}

export const ask = async (route, body = {}) => (await post(route, body)).json();

// Like `ask`, but it waits for a server that has stopped.
export async function askPatiently(route, body) {
  for (;;) {
    try {
      return await ask(route, body);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await pause(RETRY_MS);
    }
  }
}

async function* messages(route, body, signal) {
  const response = await post(route, body, signal);
  if (response.headers.get("Content-Type") === "application/json")
    return yield { result: await response.json() };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch((error) => dropped(error, signal));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// The answer to the latest question of one kind. `result` is only ever that question's own: when
// the question changes, the older run is cancelled and its answer moves to `previous`.
export class Latest {
  result = null;
  previous = null;
  error = "";
  progress = null;
  isBusy = false;
  #question = "null";
  #returns = 0;
  #controller = null;

  constructor(route, pauseMs = 0) {
    Object.assign(this, { route, pauseMs });
  }

  // A view calls this as it is drawn, with what it needs to know, or with null.
  want(body) {
    const question = JSON.stringify(body);
    if (question === this.#question && !(this.error && link.returns > this.#returns)) return this;
    this.#controller?.abort();
    this.#question = question;
    this.#returns = link.returns;
    this.previous = body && (this.result ?? this.previous);
    Object.assign(this, { result: null, error: "", progress: null, isBusy: Boolean(body) });
    if (body) this.#run(JSON.parse(question), (this.#controller = new AbortController()).signal);
    return this;
  }

  retry() {
    this.#question = "null";
    redraw();
  }

  async #run(body, signal) {
    try {
      if (this.pauseMs) await pause(this.pauseMs);
      for await (const message of messages(this.route, body, signal)) {
        if (signal.aborted) return;
        if (message.error) throw new Error(message.error);
        this.progress = message.progress ?? (this.progress && { ...this.progress, preparing: false });
        this.result = message.result ?? this.result;
        redraw();
      }
    } catch (error) {
      if (!signal.aborted) this.error = error.message;
    }
    if (signal.aborted) return;
    this.isBusy = false;
    redraw();
  }
}
