// Choosing who plays a new game of the present design.

import { Latest } from "../api.js";
import { familySize, playerChoices, recast } from "../design/players.js";
import { lastReading } from "../design/reading.js";
import { button, capital, fault, h, same, segments, select } from "../dom.js";
import { redraw } from "../page.js";
import { status } from "../status.js";
import { about, save, saved } from "../store.js";
import { begin, question } from "./game.js";
import { mayReplaceGame } from "./shelf.js";

const HUMAN = "human";

// A game is dealt once on `trial`, so that one which cannot be played replaces nothing.
const trial = new Latest("table");
export const lineUp = { isOpen: false, game: null, replaces: null };

export function openLineUp(isOpen) {
  Object.assign(lineUp, { isOpen, game: null });
  redraw();
}

// A family all play at the screen. Otherwise a person takes the place of the plainest player.
function usualChoice() {
  const { players } = saved.design;
  if (familySize(saved.design)) return { count: familySize(saved.design), sitters: players.map(() => HUMAN) };
  const rank = ({ name, options }) => 2 * Object.keys(options).length + (name !== about.standard.players[0].name);
  const person = rank(players[1]) < rank(players[0]) ? 1 : 0;
  return { count: 2, sitters: players.map(({ name }) => name).with(person, HUMAN) };
}

// What was chosen here holds until the design's line-up changes.
const chosenFor = () => [saved.design.players, saved.design.people];
const choice = () => (same(saved.choice?.for, chosenFor()) ? saved.choice : usualChoice());
const sitters = () => choice().sitters.slice(0, choice().count);

function choose(changes) {
  lineUp.game = null;
  save({ choice: { ...choice(), ...changes, for: chosenFor() } });
}

// Help stays with its place, whoever sits there.
function entrantOf(name, place) {
  const entrant = recast(saved.design.players[place], name === HUMAN ? about.standard.players[0].name : name);
  // That player plays a person out, in hints.
  if (name === HUMAN) for (const key of ["mistakes", "lacks", "picks_on"]) delete entrant.options[key];
  return entrant;
}

async function deal() {
  const game = {
    design: { ...saved.design, players: choice().sitters.map(entrantOf) },
    humans: sitters().map((name) => name === HUMAN),
    number: Math.floor(Math.random() * 1_000_000),
    actions: [],
    dealt_from: saved.design,
    record: null,
    is_reviewed: false,
    saved_as: null,
  };
  if (await mayReplaceGame()) Object.assign(lineUp, { game, replaces: saved.game });
  redraw();
}

function obstacle({ problems, unfit }) {
  if (problems.length) return "The board is not complete. Finish it under Design.";
  return sitters().includes(HUMAN) ? unfit[choice().count] : "At least one player must be a person.";
}

function sitterField(name, place, { helps }) {
  const id = `sitter${place + 1}`;
  const seat = (other) => choose({ sitters: choice().sitters.with(place, other) });
  return h(
    "div.field.is-choice",
    {},
    h(
      "label.name",
      { for: id },
      saved.design.people[place] ?? `Player ${place + 1}`,
      helps[place] && h("span.unit", {}, `with ${helps[place]}`),
    ),
    select([[HUMAN, "A person"], ...playerChoices()], name, seat, { id }),
    h("p.help", {}, about.players[name]?.summary ?? "Plays at this screen."),
  );
}

export function lineUpForm(isShown) {
  if (!isShown || lineUp.replaces !== saved.game) lineUp.game = null; // another tab may have dealt
  if (trial.want(lineUp.game ? question(lineUp.game) : null).result) {
    begin(lineUp.game);
    openLineUp(false);
  }
  const read = lastReading();
  if (!isShown || !read) return null;
  const counts = [2, 3, 4].map((count) => [count, `${count} players`]);
  return [
    h("h2", {}, "Play ", h("em", {}, saved.design.board.name)),
    segments("How many play", counts, choice().count, (count) => choose({ count })),
    h(
      "div",
      { id: "sitters" },
      sitters().map((name, place) => sitterField(name, place, read)),
    ),
    read.notice && h("p.help", {}, read.notice),
    read.flaws.map(({ text }) => h("p.warning", {}, text)),
    fault(capital(obstacle(read) || trial.error), "obstacle"),
    h(
      "div.row.tight",
      { id: "dealing" },
      button("Deal", deal, { disabled: Boolean(obstacle(read)) || trial.isBusy }, "primary"),
      saved.game && button("Back to the game", () => openLineUp(false)),
    ),
    trial.isBusy && trial.progress && status(trial, "Dealing…"),
  ];
}
