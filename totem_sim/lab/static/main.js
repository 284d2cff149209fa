// The page's frame: its sections, whether the work is saved, and what is wrong with the lab itself.

import { ask, link } from "./api.js";
import { designCommands, showDesign } from "./design/design.js";
import { downloadButton } from "./design/downloads.js";
import { isJudging, reading } from "./design/reading.js";
import { button, byId, h, show } from "./dom.js";
import { showImprove } from "./improve/improve.js";
import { showJournal } from "./journal/journal.js";
import { addView, redraw } from "./page.js";
import { playCommands, showPlay } from "./play/play.js";
import { about, complain, isSaving, open, project, save, saved, send, tell, travel } from "./store.js";

const EARLIER = "totem-lab-1";

// Each is a <main> of that id: [its title, its view, its buttons in the header].
const SECTIONS = {
  design: ["Design", showDesign, designCommands],
  improve: ["Improve", showImprove, downloadButton],
  journal: ["Journal", showJournal, downloadButton],
  play: ["Play", showPlay, playCommands],
};

function failure() {
  const waiting =
    (isSaving() || isJudging()) &&
    " Your latest changes are not saved yet: keep this tab open until they are.";
  if (!link.isLost)
    return project.failure && h("p", {}, "The project cannot be saved: ", project.failure, ".", waiting);
  const command = h("code", {}, about.project.command);
  return h("p", {}, "The lab has stopped. Run ", command, ", and this page carries on.", waiting);
}

function unreadable() {
  const setAside = () => send("set-aside").catch((error) => complain(error));
  return [
    project.faults.map((fault) => h("p", {}, fault)),
    h(
      "p",
      {},
      "The lab shows what it last could read, and will not write over your file. Mend it, or ",
      button("set it aside and carry on", setAside, {}, "link"),
      ".",
    ),
  ];
}

// What an earlier release kept in this browser is brought in once, and left as it is.
async function bringIn() {
  const [stored, brought] = [EARLIER, `${EARLIER}-brought`].map((key) => JSON.parse(localStorage.getItem(key)));
  if (!stored || (brought && !brought.game)) return;
  // Release 1.2 left a game waiting there, if the project had one of its own.
  await send("bring-in", brought ? { design: saved.design, game: stored.game } : stored);
  localStorage.setItem(`${EARLIER}-brought`, "{}");
}

function turnTo(section) {
  tell();
  save({ section });
}

function showFrame() {
  show(
    byId("sections"),
    Object.entries(SECTIONS).map(([section, [title]]) =>
      button(title, () => turnTo(section), { "aria-pressed": section === saved.section }),
    ),
  );
  const state = !isSaving() && !isJudging() ? "saved" : project.failure ? "failing" : "saving";
  byId("where").dataset.state = state;
  byId("where").title = about.project.folder;
  show(
    byId("where"),
    state === "failing" ? "Not saved in " : "Saved in ",
    h("span", {}, h("bdi", {}, about.project.folder)),
  );
  show(byId("commands"), SECTIONS[saved.section][2]());
  show(byId("banner"), failure(), project.faults.length > 0 && unreadable());
  show(
    byId("notes"),
    project.note && [
      h("p", {}, project.note.text),
      project.note.canUndo && button("Undo that", () => travel("undo")),
      button("✕", () => tell(), { "aria-label": "Dismiss" }),
    ],
  );
  for (const section of Object.keys(SECTIONS)) byId(section).hidden = section !== saved.section;
}

try {
  await open(await ask("about"));
  bringIn().catch((error) => complain(error, "What this browser had kept could not be brought in"));
  addView(() => reading.want({ design: saved.design, count: saved.forCount ?? null, baseline: saved.baseline }));
  for (const [, view] of Object.values(SECTIONS)) addView(view);
  addView(showFrame);
  redraw();
} catch (error) {
  show(byId("banner"), h("p", {}, `The project cannot be opened: ${error.message}`));
}
