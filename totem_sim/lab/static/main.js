// The page's frame: its two halves, and what is wrong with the lab itself.

import { ask, link } from "./api.js";
import { designCommands, showDesign } from "./design/design.js";
import { reading } from "./design/reading.js";
import { button, byId, h, show } from "./dom.js";
import { addView, redraw } from "./page.js";
import { playCommands, showPlay } from "./play/play.js";
import { about, change, open, save, saved, storage } from "./store.js";

const HALVES = { design: "Design", play: "Play" };

function trouble() {
  if (link.isLost)
    return [
      "The lab has stopped, but your work is safe. Run ",
      h("code", {}, "totem-sim lab"),
      " again, and this page carries on.",
    ];
  if (reading.error)
    return [
      `This design cannot be read: ${reading.error} `,
      button("Start afresh", () => change(about.standard), {}, "link"),
    ];
  return (
    storage.isFailing &&
    "This browser is not letting the page keep anything, so download your design before you leave."
  );
}

function showFrame() {
  reading.want(saved.design);
  show(
    byId("halves"),
    Object.entries(HALVES).map(([half, text]) =>
      button(text, () => save({ half }), { "aria-pressed": half === saved.half }),
    ),
  );
  show(byId("commands"), saved.half === "design" ? designCommands() : playCommands());
  show(byId("banner"), trouble());
  for (const half of Object.keys(HALVES)) byId(half).hidden = half !== saved.half;
}

open(await ask("about"));
for (const view of [showFrame, showDesign, showPlay]) addView(view);
redraw();
