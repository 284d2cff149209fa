// The Journal: the versions of the design that were saved, with their verdicts and ranks.

import { Latest } from "../api.js";
import { answered } from "../confirm.js";
import { differences } from "../design/differences.js";
import { textInput } from "../design/fields.js";
import { verdictLines, verdicts } from "../design/figures.js";
import { lastReading } from "../design/reading.js";
import { button, byId, capital, counted, fault, h, same, segments, show } from "../dom.js";
import { redraw } from "../page.js";
import { picture } from "../picture.js";
import { status } from "../status.js";
import { about, change, project, save, saved, send, tell } from "../store.js";

const journal = new Latest("journal");
const study = new Latest("study");
const form = { error: "", isSending: false };

function update(changes) {
  Object.assign(form, changes);
  redraw();
}

function newVersion(versions) {
  const names = versions.map(({ name }) => name);
  let number = versions.length + 1;
  while (names.includes(`Version ${number}`)) number += 1;
  const usualName = `Version ${number}`;
  const isUnfinished = lastReading()?.problems.length > 0;
  async function submit(event) {
    event.preventDefault();
    const { versionName = "", versionNote = "", design } = saved;
    update({ error: "", isSending: true });
    try {
      await send("add-version", { name: versionName.trim() || usualName, note: versionNote, design });
      save({ versionName: "", versionNote: "" });
    } catch (error) {
      form.error = `${capital(error.message)}.`;
    }
    update({ isSending: false });
  }
  const input = (key, label, placeholder) =>
    h(
      "label.stack",
      {},
      label,
      textInput({ id: key, value: saved[key] ?? "", placeholder }, (text) => save({ [key]: text })),
    );
  return h(
    "form.panel",
    { id: "new-version", onsubmit: submit, tabindex: -1 },
    h("h2", {}, "Save the design as a version"),
    input("versionName", "Name", usualName),
    input("versionNote", "Note", "What you tried, and why"),
    h("button.primary", { disabled: form.isSending || isUnfinished }, "Save this version"),
    fault(isUnfinished ? "The board is not complete. Finish it under Design." : form.error, "version-fault"),
  );
}

function restore({ name, design }) {
  change(design);
  save({ section: "design" });
  tell(`The design is now “${name}”. Undo brings back the one before.`);
}

async function remove({ name }) {
  if (await answered(`Remove “${name}” from the journal?`, "Keep it", "Remove it"))
    send("remove-version", { name }).catch((error) => tell(`${capital(error.message)}.`));
}

function changesSince(earlier, design) {
  const changes = differences(earlier?.design ?? about.standard, design);
  const since = earlier ? `“${earlier.name}”` : "the standard game";
  return h(
    "p.help",
    {},
    changes.length ? `Changed since ${since}: ${changes.join("; ")}.` : `The same as ${since}.`,
  );
}

function rankOf(scores) {
  const { ranked } = study.result;
  if (!scores) return h("p.warning", {}, "This design cannot be played as it is.");
  if (scores.rank) return h("p.rank", {}, `Rank ${scores.rank} of ${ranked}`);
  return ranked > 1 && h("p.help", {}, "Not ranked, as unequal players hide the seats.");
}

function card(version, earlier, scores) {
  const { name, note, design } = version;
  const action = (text, act, isDisabled, kind) =>
    button(text, act, { disabled: isDisabled, "aria-label": `${text}: ${name}` }, kind);
  const [isCurrent, isBaseline] = [saved.design, saved.baseline].map(
    (other) => design && same(design, other),
  );
  return h(
    "li.panel.version",
    { tabindex: -1 },
    design && picture(design),
    h(
      "div.stack",
      {},
      h(
        "h2",
        {},
        name,
        isCurrent && h("span.tag", {}, "the design now"),
        isBaseline && h("span.tag", {}, "baseline"),
      ),
      design && study.result && rankOf(scores),
      note && h("p", {}, note),
      design ? changesSince(earlier, design) : fault(version.fault),
      scores && verdictLines(scores.verdict),
    ),
    scores && verdicts(scores),
    h(
      "div.row.tight",
      {},
      design && action("Restore", () => restore(version), isCurrent),
      design && action("Pin as baseline", () => save({ baseline: design }), isBaseline),
      action("Remove", () => remove(version), false, "link"),
    ),
  );
}

function standings(versions) {
  const { result, isBusy } = study;
  const games = result && `From ${counted(result.games, "game")} at each table`;
  const notice = versions.some(({ design }) => design?.board.reconstruction) && about.reconstructions;
  const orders = [
    [false, "Latest first"],
    [true, "Fairest first"],
  ];
  return h(
    "section.panel",
    { id: "study", "data-state": isBusy ? "measuring" : "done" },
    h(
      "div.row",
      {},
      h("h2", {}, result?.summary || counted(versions.length, "version")),
      versions.length > 1 &&
        segments("The order", orders, Boolean(saved.byRank), (byRank) => save({ byRank })),
    ),
    status(study, result ? `${games}, and sharpening…` : "Measuring…"),
    result && !isBusy && h("p.status", {}, `${games}.`),
    h("p.help", {}, "Versions share a rank unless one has clearly fairer seats. ", notice),
  );
}

let studied = null; // kept while other sections are shown, unless it would slow them

export function showJournal() {
  const isSeen = saved.section === "journal";
  const { result, previous, error } = journal.want(isSeen ? { seen: project.journal } : null);
  const versions = result ?? previous ?? [];
  if (result) studied = result.length ? { versions } : null;
  else if (!isSeen && study.isBusy) studied = null;
  study.want(studied);
  if (!isSeen) return;
  const entries = versions.map((version, index) => {
    const scores = study.result?.versions[index];
    const earlier = versions.slice(0, index).findLast(({ design }) => design);
    return { rank: scores?.rank ?? versions.length + 1, card: card(version, earlier, scores) };
  });
  entries.reverse();
  if (saved.byRank) entries.sort((one, other) => one.rank - other.rank);
  show(
    byId("journal"),
    newVersion(versions),
    fault(error, "journal-fault"),
    versions.length > 0 && standings(versions),
    h(
      "ol",
      { id: "versions", "aria-label": "The versions" },
      entries.map((entry) => entry.card),
    ),
    result?.length === 0 &&
      h("p.help", {}, "No versions yet. Save one whenever you have a design to come back to."),
  );
}
