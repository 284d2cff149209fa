// Choosing who plays a new game of the present design.

import { playerChoices, recast } from "../design/players.js";
import { reading } from "../design/reading.js";
import { button, fault, h, segments, select } from "../dom.js";
import { redraw } from "../page.js";
import { about, save, saved } from "../store.js";
import { begin } from "./game.js";

const HUMAN = "human";

export const lineUp = { isOpen: false };

export function openLineUp(isOpen) {
  lineUp.isOpen = isOpen;
  redraw();
}

// What was last chosen here; otherwise a person, and the design's own line-up.
const names = () =>
  saved.design.players.map(({ name }, place) => saved.sitters?.[place] ?? (place ? name : HUMAN));
const count = () => saved.count ?? 2;

function start() {
  const chosen = names();
  const players = saved.design.players.map((entrant, place) => {
    if (chosen[place] !== HUMAN) return recast(entrant, chosen[place]);
    const stand = recast(entrant, about.standard.players[0].name); // it plays the person out, in hints
    delete stand.options.mistakes;
    return stand;
  });
  lineUp.isOpen = false;
  begin(
    { ...saved.design, players },
    chosen.slice(0, count()).map((name) => name === HUMAN),
  );
}

function obstacle() {
  if (reading.result?.problems.length) return "The board is not complete. Finish it under Design.";
  if (!names().slice(0, count()).includes(HUMAN)) return "At least one player must be a person.";
  return reading.result?.unfit[count()];
}

function sitter(name, place) {
  const id = `sitter${place + 1}`;
  return h(
    "div.field.is-choice",
    {},
    h("label.name", { for: id }, `Player ${place + 1}`),
    select(
      [[HUMAN, "A person"], ...playerChoices()],
      name,
      (chosen) => save({ sitters: { ...saved.sitters, [place]: chosen } }),
      { id },
    ),
    h("p.help", {}, about.players[name]?.summary ?? "Plays at this screen."),
  );
}

export const lineUpForm = () => [
  h("h2", {}, "Play ", h("em", {}, saved.design.board.name)),
  h("p", {}, reading.result?.goal),
  segments(
    "How many play",
    [2, 3, 4].map((players) => [players, `${players} players`]),
    count(),
    (players) => save({ count: players }),
  ),
  h("div", { id: "sitters" }, names().slice(0, count()).map(sitter)),
  reading.result?.notice && h("p.help", {}, reading.result.notice),
  fault(obstacle(), "obstacle"),
  h(
    "div.row.tight",
    { id: "dealing" },
    button("Deal", start, { disabled: !reading.result || Boolean(obstacle()) }, "primary"),
    saved.game && button("Back to the game", () => openLineUp(false)),
  ),
];
