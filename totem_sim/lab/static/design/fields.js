// Form fields, made from what the server says of a setting or an option.

import { askPatiently } from "../api.js";
import { button, capital, fault, h, segments, select } from "../dom.js";
import { save, saved } from "../store.js";
import { attempt, faultOf, lastReading, propose, typedIn } from "./reading.js";

const MOST_BYTES = 256 * 1024;

// `type` gets the text after every key.
export const textInput = (attributes, type) =>
  h("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: (event) => type(event.target.value),
    ...attributes,
  });

// `set` gets the text that was typed or chosen.
export function control(id, { kind, value, choices, low, high, placeholder, label, title }, set) {
  const typed = typedIn(id) ?? value;
  const isFaulty = Boolean(faultOf(id));
  const common = {
    id,
    "aria-label": label,
    "aria-invalid": isFaulty,
    "aria-describedby": isFaulty ? `${id}-fault` : null,
  };
  if (kind === "choice")
    return select(
      choices.map((choice) => (Array.isArray(choice) ? choice : [choice, capital(choice.replaceAll(/[-_]/g, " "))])),
      typed,
      set,
      common,
    );
  if (kind === "flag") {
    return h("input.switch", {
      ...common,
      type: "checkbox",
      role: "switch",
      checked: typed === "true",
      onchange: (event) => set(String(event.target.checked)),
    });
  }
  const inputmode = { whole: "numeric", number: "decimal" }[kind];
  const input = textInput({ ...common, value: typed, placeholder, inputmode }, set);
  if (kind !== "whole" || high > 100) return input;
  const now = Number(typed || placeholder);
  const step = (sign, by, word, isEnd) =>
    button(
      sign,
      () => isEnd || set(String(Number.isInteger(now) ? Math.min(Math.max(now + by, low), high) : value)),
      { "aria-label": `${word} ${label ?? title}`, "aria-disabled": isEnd },
    );
  return h("span.stepper", {}, step("−", -1, "Lower", now <= low), input, step("+", 1, "Raise", now >= high));
}

export const faultAt = (id) => fault(faultOf(id), `${id}-fault`);

export function field(id, title, described, set, help) {
  const isChanged = described.default != null && described.value !== described.default;
  return h(
    `div.field.is-${described.kind}.${isChanged ? "changed" : ""}`,
    {},
    h(
      "span.name",
      {},
      h("label", { for: id }, title),
      isChanged && button("reset", () => set(described.default), { "aria-label": `Reset ${title}` }, "link"),
    ),
    control(id, { ...described, title }, set),
    faultAt(id),
    help && h("p.help", { id: `${id}-help` }, help),
  );
}

// A setting's key, for the tables whose rules are on show.
export const keyOnShow = (key) => (lastReading().count ? `${key}@${lastReading().count}` : key);

// The function that changes one setting. The design lists only those that differ.
export function setter(setting) {
  const key = keyOnShow(setting.key);
  return (typed) =>
    propose(setting.key, typed, ({ settings }) => {
      if (typed === setting.default) delete settings[key];
      else settings[key] = typed;
    });
}

// Which tables' rules are on show, and the rules that hold for one number of players.
export function countChooser({ count: chosen, for_counts: rules }) {
  const forget = (key) => propose("for-counts", "", ({ settings }) => delete settings[key]);
  const choices = [[null, "Any table"], ...[2, 3, 4].map((count) => [count, `Only ${count}`])];
  return h(
    "div.stack",
    { id: "for-counts" },
    segments("For how many players", choices, chosen, (forCount) => save({ forCount })),
    Object.entries(rules).map(([key, words]) =>
      h("p.help", {}, `${words}. `, button("remove", () => forget(key), { "aria-label": `Remove: ${words}` }, "link")),
    ),
    faultAt("for-counts"),
  );
}

// `open` gets the file's name, and a promise of its content in base 64. That is cut off just past
// `limit`, so that the server can refuse a larger file in its own words.
export function fileButton(id, text, limit, open) {
  async function read(input, file) {
    try {
      const bytes = new Uint8Array(await file.slice(0, limit + 1).arrayBuffer());
      return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    } finally {
      input.value = ""; // so that the same file can be opened again, once it is mended
    }
  }
  const onchange = ({ target }) => target.files[0] && open(target.files[0].name, read(target, target.files[0]));
  return h("label.button.file", {}, text, h("input.unseen", { id, type: "file", onchange }));
}

// `kind` is "board" or "rules".
export function fileField(kind) {
  const id = `${kind}-file`;
  const open = (name, content) =>
    attempt(id, "", async () => {
      try {
        return await askPatiently("upload", { kind, content: await content, design: saved.design });
      } catch (error) {
        throw new Error(`${name}: ${error.message}`);
      }
    });
  return [fileButton(id, `Open a ${kind} file…`, MOST_BYTES, open), faultAt(id)];
}
