// The design as the server reads it, and changes that it must accept before they count.

import { askPatiently, Latest } from "../api.js";
import { byId } from "../dom.js";
import { redraw } from "../page.js";
import { beginStep, change, currentStep, edited, saved } from "../store.js";

const QUIET_MS = 700; // half a value is no fault while it is being typed

export const reading = new Latest("reading");

// For the forms, which would flicker if they waited for each reading.
export const lastReading = () => reading.result ?? reading.previous;

// By field: what was last `typed` there and why it was refused, until another step begins. All
// that is typed in one visit to a field is one `step`, from the design as it was `before`.
const drafts = new Map();
let queue = Promise.resolve();

function draftOf(field) {
  const draft = drafts.get(field);
  return draft && (draft.isWaiting || draft.visit.step === currentStep()) ? draft : null;
}

export const isJudging = () => [...drafts.values()].some(({ isWaiting }) => isWaiting);

// What a field shows in place of the design's value, if anything.
export function typedIn(field) {
  const draft = draftOf(field);
  return draft && (draft.isWaiting || draft.error || draft.visit.isOpen) ? draft.typed : null;
}

// What to say beside a field: a refusal, or that its value fits the others at no table.
export function faultOf(field) {
  const draft = draftOf(field);
  if (!draft || draft.isWaiting || (draft.visit.isOpen && draft.isQuiet)) return "";
  const unfit = Object.values(reading.result?.unfit ?? {});
  return draft.error ?? (unfit.length === reading.result?.counts.length ? unfit[0] : "");
}

// `work` gives the new design, or fails with a message for the field. Resolves to whether it did.
export function attempt(field, typed, work, edit) {
  const isTyping = document.activeElement.id === field && document.activeElement.type === "text";
  const earlier = draftOf(field)?.visit;
  const visit = earlier?.isOpen ? earlier : { isOpen: isTyping };
  const draft = { typed, edit, visit, isWaiting: true, isQuiet: isTyping };
  drafts.set(field, draft);
  redraw();
  const apply = (design) => {
    if (visit.step !== currentStep()) Object.assign(visit, { step: beginStep(), before: saved.design });
    change(design ?? visit.before, true);
  };
  queue = queue.then(async () => {
    if (isTyping && drafts.get(field) !== draft) return false; // more has been typed since
    try {
      apply(await work());
    } catch (error) {
      apply(null); // 12 is refused, so the 1 that was typed on the way there must not stay
      draft.error = error.message;
    }
    draft.isWaiting = false;
    redraw();
    setTimeout(() => reveal(field, draft), isTyping ? QUIET_MS : 0);
    return !draft.error;
  });
  return queue;
}

function reveal(field, draft) {
  draft.isQuiet = false;
  redraw();
  if (draft.error) requestAnimationFrame(() => byId(`${field}-fault`)?.scrollIntoView({ block: "nearest" }));
}

// `edit` changes a copy of the design, or throws.
export function propose(field, typed, edit) {
  const work = async () => {
    await askPatiently("reading", { design: edited(edit) });
    return edited(edit);
  };
  return attempt(field, typed, work, edit);
}

for (const leaving of ["change", "focusout"]) {
  addEventListener(leaving, ({ target }) => {
    const visit = drafts.get(target.id)?.visit;
    if (!visit?.isOpen) return;
    visit.isOpen = false;
    setTimeout(redraw);
  });
}

// What the server has not yet accepted goes to the outbox, which outlasts a reload.
addEventListener("pagehide", () => {
  for (const { isWaiting, edit } of drafts.values()) {
    try {
      if (isWaiting && edit) change(edited(edit));
    } catch {
      // it would have been refused
    }
  }
});
