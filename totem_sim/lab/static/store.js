// The project as this tab shows it: what is in its folder, and the changes still on their way there.

import { ask, link, pause, Refusal, RETRY_MS } from "./api.js";
import { capital, same } from "./dom.js";
import { redraw } from "./page.js";

const EXTRAS = ["baseline", "game", "measures"];
const NOTE_MS = 10_000;
const HANDOVER = "totem-lab-tab-2";

export const about = {}; // the product's own lists, from the server
// The project's `design` and extras. Any other key is this tab's own, and lasts through a reload.
export const saved = { section: "design", tab: "board" };
// The server's latest view. `failure` says why the outbox is stuck.
export const project = { past: [], future: [], faults: [], games: [], failure: "", note: null };

let tab = crypto.randomUUID();
let outbox = []; // requests, each {route, body}, with the values of `saved` that it `shows` meanwhile
let step = null; // the id of the step to undo that is being made
let wake = () => {};
const inherited = new Set(); // steps from tabs that had closed when this one opened

// A step without a tab's name came from a file or the command line.
const isOwn = (id) => id.startsWith(tab) || inherited.has(id) || !id.includes(".");

export const isSaving = () => outbox.length > 0;
export const isSending = () => outbox.some(({ resolve }) => resolve);
export const currentStep = () => step;
export const beginStep = () => (step = `${tab}.${crypto.randomUUID()}`);

// A note goes by itself, unless it `stays`. With `canUndo`, it offers to undo the design's last step.
export function tell(text, { canUndo = false, stays = false } = {}) {
  const note = (project.note = text && { text, canUndo });
  if (note && !stays) setTimeout(() => project.note === note && tell(), NOTE_MS);
  redraw();
}

export const complain = ({ message }, lead) =>
  tell(lead ? `${lead}: ${message}.` : `${capital(message)}.`, { stays: true });

export async function open(lists) {
  Object.assign(about, lists);
  link.project = about.project.id;
  takeOver();
  const view = await ask("project");
  const openTabs = (await navigator.locks.query()).held.map(({ name }) => name);
  for (const id of [...view.past, ...view.future])
    if (!openTabs.includes(id.split(".")[0])) inherited.add(id);
  navigator.locks.request(tab, () => new Promise(() => {}));
  adopt(view);
  addEventListener("visibilitychange", () => wake());
  addEventListener("beforeunload", (event) => isSaving() && project.failure && event.preventDefault());
  addEventListener("pagehide", handOver);
  keepInStep();
}

// Only a reload finds this: it is gone while the page is open, so a copy of the tab is another tab.
function handOver() {
  const own = Object.fromEntries(Object.entries(saved).filter(([key]) => !["design", ...EXTRAS].includes(key)));
  sessionStorage.setItem(HANDOVER, JSON.stringify({ project: link.project, tab, outbox, own }));
}

function takeOver() {
  try {
    const left = JSON.parse(sessionStorage.getItem(HANDOVER));
    sessionStorage.removeItem(HANDOVER);
    if (left?.project !== link.project) return;
    ({ tab, outbox } = left);
    Object.assign(saved, left.own);
  } catch {
    // a browser may forbid storage
  }
}

// One loop sends and listens, so that no older view can arrive after a newer one.
async function keepInStep() {
  for (;;) {
    const [request] = outbox;
    const wasFailing = project.failure;
    try {
      if (request || !document.hidden) adopt(await exchange(request));
      project.failure = "";
    } catch (error) {
      project.failure = error.message;
    }
    if (request || project.failure !== wasFailing) redraw();
    if (project.failure || !(request || isSaving()))
      await Promise.race([pause(RETRY_MS), new Promise((resolve) => (wake = resolve))]);
  }
}

async function exchange(request) {
  if (!request) return ask("project", { seen: project.revision });
  request.body ??= { step: stepTo(request.route) ?? "" }; // once, so that sending it again undoes no more
  const { route, body, resolve, reject } = request;
  try {
    const view = await ask(route, body);
    outbox.shift();
    adopt(view);
    resolve?.(view);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    outbox.shift();
    if (reject) reject(error);
    else complain(error, `That was not ${{ undo: "undone", redo: "redone" }[route] ?? "saved"}`);
    beginStep();
    project.revision = null; // so that the folder's design comes back
  }
}

function adopt(view) {
  if (!view) return;
  const values = Object.assign({ ...view }, ...outbox.map(({ shows }) => shows));
  if (project.revision && view.was !== project.revision && !same(view.design, project.design)) {
    beginStep();
    if (view.past.at(-1)?.startsWith("outside-")) tell("A file was edited outside the lab.", { canUndo: true });
    else tell("The design was changed elsewhere.");
  }
  for (const key of ["design", ...EXTRAS]) if (!same(saved[key], values[key])) saved[key] = values[key];
  Object.assign(project, view);
  if (view.notes.length) tell(view.notes.join(" "));
  redraw();
}

function enqueue(request) {
  outbox.push(request);
  Object.assign(saved, request.shows);
  wake();
  redraw();
}

// Any other change to the project. Resolves to the server's view, or fails with its refusal.
export const send = (route, body = {}) =>
  new Promise((resolve, reject) => enqueue({ route, body, resolve, reject }));

export function save(changes) {
  for (const [key, value] of Object.entries(changes)) {
    const [before, after] = [{ [key]: saved[key] }, { [key]: value }];
    if (EXTRAS.includes(key)) enqueue({ route: "replace", body: { before, after }, shows: after });
    else saved[key] = value;
  }
  redraw();
}

// A copy of the design, after `edit` has changed it.
export function edited(edit) {
  const design = structuredClone(saved.design);
  edit(design);
  return design;
}

// With `continues`, this is part of the step that was last begun.
export function change(design, continues = false) {
  if (same(design, saved.design)) return;
  if (!continues) beginStep();
  project.note = null;
  // The first request may be on its way; a later one of the same step can still be replaced.
  const unsent = outbox.length > 1 && outbox.at(-1).body?.step === step ? outbox.pop() : null;
  const before = unsent?.body.before ?? saved.design;
  const body = { step, before, after: design, abandoned: project.future.filter(isOwn) };
  enqueue({ route: "change", body, shows: { design } });
}

const stepTo = (route) => project[route === "undo" ? "past" : "future"].findLast(isOwn);

// `route` is "undo" or "redo". Which step that means is known once the requests before it are done.
export const canTravel = (route) =>
  !project.failure && Boolean(stepTo(route) || (route === "undo" && isSaving()));

export function travel(route) {
  if (!canTravel(route)) return;
  beginStep();
  project.note = null;
  enqueue({ route });
}
