// The Journal: the versions of the design that were saved, with their verdicts and ranks.

import { ask, Latest } from "../api.js";
import { answered } from "../confirm.js";
import { textInput } from "../design/fields.js";
import { verdicts } from "../design/figures.js";
import { button, byId, counted, fault, h, same, segments, show } from "../dom.js";
import { picture } from "../picture.js";
import { sharpening } from "../status.js";
import { about, change, complain, isSending, project, save, saved, send, tell } from "../store.js";

const journal = new Latest("journal");
const study = new Latest("study");

function newVersion(versions) {
  const names = versions.map(({ name }) => name);
  let number = versions.length + 1;
  while (names.includes(`Version ${number}`)) number += 1;
  const usualName = `Version ${number}`;
  function submit(event) {
    event.preventDefault();
    const { versionName = "", versionNote: note = "", design } = saved;
    const clear = () => save({ versionName: "", versionNote: "" });
    send("add-version", { name: versionName.trim() || usualName, note, design }).then(clear, complain);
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
    h("button.primary", { disabled: isSending() }, "Save this version"),
  );
}

// Its files are read again, as they may have been edited this very second.
async function restore({ name }) {
  const { design, fault: message } = (await ask("journal")).find((version) => version.name === name) ?? {};
  if (!design) return complain({ message: message ?? "it has been removed" }, `“${name}” was not restored`);
  change(design);
  save({ section: "design" });
  tell(`The design is now “${name}”.`, { canUndo: true });
}

async function remove({ name }) {
  if (await answered(`Remove “${name}” from the journal?`, "Keep it", "Remove it"))
    send("remove-version", { name }).catch(complain);
}

function rankOf(scores) {
  const { ranked } = study.result;
  if (!scores) return h("p.warning", {}, "This design cannot be played as it is.");
  if (scores.rank) return h("p.rank", {}, `Rank ${scores.rank} of ${ranked}`);
  return ranked > 1 && h("p.help", {}, "Not ranked, as it is for particular players.");
}

function card(version, scores) {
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
      design ? h("p.help", {}, version.changes) : fault(version.fault),
      scores && h("p.said", {}, scores.verdict),
    ),
    scores && verdicts(scores, true),
    h(
      "div.row.tight",
      {},
      design && action("Restore", () => restore(version).catch(complain), isCurrent),
      design && action("Pin as baseline", () => save({ baseline: design }), isBaseline),
      action("Remove", () => remove(version), false, "link"),
    ),
  );
}

function standings(versions) {
  const notice = versions.some(({ design }) => design?.board.reconstruction) && about.reconstructions;
  const orders = [
    [false, "Latest first"],
    [true, "Fairest first"],
  ];
  return h(
    "section.panel",
    { id: "study", "data-state": study.isBusy ? "measuring" : "done" },
    h(
      "div.row",
      {},
      h("h2", {}, counted(versions.length, "version")),
      versions.length > 1 &&
        segments("The order", orders, Boolean(saved.byRank), (byRank) => save({ byRank })),
    ),
    sharpening(study),
    h("p.help", {}, "Versions share a rank unless one has clearly fairer seats. ", notice),
  );
}

let studied = null; // kept while other sections are shown, unless it would slow them

export function showJournal() {
  const isSeen = saved.section === "journal";
  const { result, previous, error } = journal.want(isSeen ? { seen: project.journal } : null);
  const versions = result ?? previous ?? [];
  if (result) studied = result.length ? { designs: versions.map(({ design }) => design) } : null;
  else if (!isSeen && study.isBusy) studied = null;
  study.want(studied);
  if (!isSeen) return;
  const entries = versions.map((version, index) => {
    const scores = study.result?.scores[index];
    return { place: scores?.place ?? versions.length, card: card(version, scores) };
  });
  entries.reverse();
  if (saved.byRank) entries.sort((one, other) => one.place - other.place);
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
