// Choosing who plays a new game of the present design.

import { Latest } from "../api.js";
import { playerChoices, recast } from "../design/players.js";
import { reading } from "../design/reading.js";
import { button, capital, fault, h, same, segments, select } from "../dom.js";
import { forgetWaitingGame, waitingGame } from "../earlier.js";
import { redraw } from "../page.js";
import { status } from "../status.js";
import { about, save, saved } from "../store.js";
import { begin, question } from "./game.js";
import { mayReplaceGame } from "./shelf.js";

const HUMAN = "human";
const NO_HANDICAP = -1;

// A game is dealt once on `trial`, so that one which cannot be played replaces nothing.
const trial = new Latest("table");
export const lineUp = { isOpen: false, game: null, replaces: null };

export function openLineUp(isOpen) {
  Object.assign(lineUp, { isOpen, game: null });
  redraw();
}

function choose(changes) {
  lineUp.game = null;
  save(changes);
}

const count = () => saved.count ?? 2;
const isHelped = ({ options }) => Object.keys(options).length > 0;

// A sitter is a `name`, with the handicap of the design's player at place `like`. The usual ones are
// the design's line-up, with a person in place of its plainest player.
function usualSitters() {
  const { players } = saved.design;
  const rank = (entrant) => 2 * isHelped(entrant) + (entrant.name !== about.standard.players[0].name);
  const ranks = players.slice(0, count()).map(rank);
  const person = ranks.indexOf(Math.min(...ranks));
  return players.map(({ name }, place) => ({
    name: place === person ? HUMAN : name,
    like: place === person ? NO_HANDICAP : place,
  }));
}

// What was chosen here holds until the design's line-up changes.
const sitters = () =>
  same(saved.sitters?.players, saved.design.players) ? saved.sitters.chosen : usualSitters();
const seat = (place, sitter) =>
  choose({ sitters: { players: saved.design.players, chosen: sitters().with(place, sitter) } });

// A handicap stays with its player, in whichever place that plays.
function sitterNamed(name, place) {
  const { players } = saved.design;
  const isOwn = (entrant) => entrant.name === name && isHelped(entrant);
  return { name, like: players[place].name === name ? place : players.findIndex(isOwn) };
}

function entrantOf({ name, like }) {
  const helped = saved.design.players[like] ?? { options: {} };
  if (name !== HUMAN) return recast(helped, name);
  const standIn = recast(helped, about.standard.players[0].name); // it plays the person out, in hints
  for (const key of ["mistakes", "lacks"]) delete standIn.options[key];
  return standIn;
}

const chosenDesign = () => ({ ...saved.design, players: sitters().map(entrantOf) });
const chosen = new Latest("reading");

async function deal() {
  const humans = sitters()
    .slice(0, count())
    .map(({ name }) => name === HUMAN);
  const number = Math.floor(Math.random() * 1_000_000);
  const game = {
    design: chosenDesign(),
    humans,
    number,
    actions: [],
    dealt_from: saved.design,
    record: null,
    is_reviewed: false,
    saved_as: null,
  };
  if (await mayReplaceGame()) Object.assign(lineUp, { game, replaces: saved.game });
  redraw();
}

async function takeUpWaitingGame() {
  if (!(await mayReplaceGame())) return;
  begin(waitingGame());
  forgetWaitingGame();
  openLineUp(false);
}

function obstacle() {
  if (reading.result?.problems.length) return "The board is not complete. Finish it under Design.";
  if (
    !sitters()
      .slice(0, count())
      .some(({ name }) => name === HUMAN)
  )
    return "At least one player must be a person.";
  return chosen.result?.unfit[count()];
}

// Each handicap of the design, once, as [place, words].
function handicapChoices(like) {
  const handicaps = reading.result?.handicaps ?? [];
  const places = [like, ...handicaps.keys()].filter((place) => handicaps[place]);
  const isFirst = (place) => place === places.find((other) => handicaps[other] === handicaps[place]);
  return [...new Set(places.filter(isFirst))].sort().map((place) => [place, handicaps[place]]);
}

function sitterField({ name, like }, place) {
  const id = `sitter${place + 1}`;
  // Not every option applies to every player, so the chosen handicap is named by what is left of it.
  const applied = chosen.result?.handicaps[place];
  const choices = handicapChoices(like).map(([other, words]) => {
    const shown = other === like ? (applied ?? words) : words;
    return [other, shown ? `With ${shown}` : `With ${words}, which does not apply`];
  });
  return h(
    "div.field.is-choice",
    {},
    h("label.name", { for: id }, `Player ${place + 1}`),
    select(
      [[HUMAN, "A person"], ...playerChoices()],
      name,
      (other) => seat(place, sitterNamed(other, place)),
      { id },
    ),
    h("p.help", {}, about.players[name]?.summary ?? "Plays at this screen."),
    choices.length > 0 &&
      select(
        [[NO_HANDICAP, "No handicap"], ...choices],
        choices.some(([other]) => other === like) ? like : NO_HANDICAP,
        (other) => seat(place, { name, like: Number(other) }),
        { id: `${id}-handicap`, "aria-label": `Player ${place + 1}'s handicap` },
      ),
  );
}

export function lineUpForm(isShown) {
  chosen.want(isShown ? chosenDesign() : null);
  if (!isShown || lineUp.replaces !== saved.game) lineUp.game = null; // another tab may have dealt
  if (trial.want(lineUp.game ? question(lineUp.game) : null).result) {
    begin(lineUp.game);
    openLineUp(false);
  }
  const isReady = chosen.result && !obstacle() && !trial.isBusy;
  return (
    isShown && [
      h("h2", {}, "Play ", h("em", {}, saved.design.board.name)),
      segments(
        "How many play",
        [2, 3, 4].map((players) => [players, `${players} players`]),
        count(),
        (players) => choose({ count: players }),
      ),
      h("div", { id: "sitters" }, sitters().slice(0, count()).map(sitterField)),
      reading.result?.notice && h("p.help", {}, reading.result.notice),
      reading.result?.flaws.map(({ text }) => h("p.warning", {}, text)),
      fault(capital(obstacle() || trial.error), "obstacle"),
      h(
        "div.row.tight",
        { id: "dealing" },
        button("Deal", deal, { disabled: !isReady }, "primary"),
        saved.game && button("Back to the game", () => openLineUp(false)),
        waitingGame() && button("Take up the game that this browser had kept", takeUpWaitingGame),
      ),
      trial.isBusy && trial.progress && status(trial, "Dealing…"),
      h("div", { id: "how" }, h("h3", {}, "How to play"), h("p", {}, (chosen.result ?? chosen.previous)?.goal)),
    ]
  );
}
