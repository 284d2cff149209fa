// The Design half: its forms, its board and its scorecard.

import { button, byId, h, segments, show } from "../dom.js";
import { redo, save, saved, undo } from "../store.js";
import { boardForm } from "./boards.js";
import { deckForm } from "./deck.js";
import { openDownloads, showDownloads } from "./downloads.js";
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
  button("↶ Undo", undo, { disabled: !saved.past.length, title: "Ctrl+Z" }),
  button("↷ Redo", redo, { disabled: !saved.future.length, title: "Ctrl+Shift+Z" }),
  button("Download…", openDownloads, {}, "primary"),
];

export function showDesign() {
  const read = lastReading();
  show(
    byId("forms"),
    segments(
      "What to change",
      Object.entries(FORMS).map(([tab, [title]]) => [tab, title]),
      saved.tab,
      (tab) => save({ tab }),
    ),
    h("div.form", { id: `${saved.tab}-form` }, read && FORMS[saved.tab][1](read)),
  );
  showEditor();
  showScorecard();
  showDownloads();
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isTyping = event.target.matches("input[type=text]"); // which has an undo of its own
  if (saved.half !== "design" || isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key))
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
});
