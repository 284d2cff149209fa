// The Design section: its forms, its board and its scorecard.

import { button, byId, h, segments, show } from "../dom.js";
import { onShortcut } from "../keys.js";
import { canTravel, save, saved, travel } from "../store.js";
import { boardForm } from "./boards.js";
import { deckForm } from "./deck.js";
import { downloadButton, showDownloads } from "./downloads.js";
import { showEditor } from "./editor.js";
import { playersForm } from "./players.js";
import { lastReading } from "./reading.js";
import { rulesForm } from "./rules.js";
import { showScorecard } from "./scorecard.js";

const FORMS = {
  board: ["Board", boardForm],
  rules: ["Rules", rulesForm],
  deck: ["Deck", deckForm],
  players: ["Players", playersForm],
};

export const designCommands = () => [
  button("↶ Undo", () => travel("undo"), { disabled: !canTravel("undo"), title: "Ctrl+Z" }),
  button("↷ Redo", () => travel("redo"), { disabled: !canTravel("redo"), title: "Ctrl+Shift+Z" }),
  downloadButton(),
];

export function showDesign() {
  const read = saved.section === "design" && lastReading(); // Improve has some of the same fields
  show(
    byId("forms"),
    h("h2.unseen", {}, "The design"),
    segments(
      "What to change",
      Object.entries(FORMS).map(([tab, [title]]) => [tab, title]),
      saved.tab,
      (tab) => save({ tab }),
    ),
    h("div.form", { id: `${saved.tab}-form`, tabindex: -1 }, read && FORMS[saved.tab][1](read)),
  );
  showEditor();
  showScorecard();
  showDownloads();
}

onShortcut((shortcut) => saved.section === "design" && ["undo", "redo"].includes(shortcut) && travel(shortcut));
