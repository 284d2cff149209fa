// The Players form: the line-up, its handicaps, and who sits where.

import { capital, h } from "../dom.js";
import { about, saved } from "../store.js";
import { field, titleOf } from "./fields.js";
import { COLOURS } from "./grid.js";
import { propose } from "./reading.js";

const MIXED = "mixed";

export const playerChoices = () => Object.keys(about.players).map((name) => [name, capital(name)]);

// An entrant as another player, with those of its options that the other has too.
export function recast({ options }, name) {
  const known = about.players[name].options.map(({ key }) => key);
  return {
    name,
    options: Object.fromEntries(Object.entries(options).filter(([key]) => known.includes(key))),
  };
}

// By place, the name of the person from a log for whom the player stands, or "".
export const peopleOf = ({ players }) =>
  saved.people.map(({ name, player, mistakes }, place) =>
    players[place].name === player && (players[place].options.mistakes ?? null) === mistakes ? name : "",
  );

function optionField(place, option, settings) {
  const id = `player${place + 1}.${option.key}`;
  const value = String(saved.design.players[place].options[option.key] ?? option.default);
  const set = (typed) =>
    propose(id, typed, ({ players }) => {
      if (typed === option.default || !typed.trim()) delete players[place].options[option.key];
      else players[place].options[option.key] = typed;
    });
  const placeholder = settings.find(({ key }) => key === option.key)?.value;
  return field(
    id,
    titleOf(option.key),
    { ...option, value, placeholder },
    set,
    `${capital(option.meaning)}.`,
  );
}

function entrant({ name }, place, { settings, handicaps }) {
  const id = `player${place + 1}`;
  const title = peopleOf(saved.design)[place] || `Player ${place + 1}`;
  const set = (chosen) =>
    propose(id, chosen, ({ players }) => {
      players[place] = recast(players[place], chosen);
    });
  return h(
    "div.entrant",
    {},
    field(id, title, { kind: "choice", choices: playerChoices(), value: name }, set),
    h(
      "details",
      { id: `${id}-options` },
      h("summary", {}, handicaps[place] ? `Handicap: ${handicaps[place]}` : "Handicap"),
      about.players[name].options.map((option) => optionField(place, option, settings)),
    ),
  );
}

function tableField(key, title, choices, help) {
  const set = (chosen) =>
    propose(key, chosen, (design) => {
      design[key] = chosen;
    });
  return field(
    key,
    title,
    { kind: "choice", choices, value: saved.design[key], default: about.standard[key] },
    set,
    help,
  );
}

export function playersForm(read) {
  const { players } = saved.design;
  const level = players.every(({ name }) => name === players[0].name) ? players[0].name : MIXED;
  const choices = level === MIXED ? [[MIXED, "Mixed"], ...playerChoices()] : playerChoices();
  const setAll = (name) =>
    propose("everyone", name, (design) => {
      design.players = design.players.map((one) => recast(one, name));
    });
  const firsts = [
    ["random", "Drawn by lot"],
    ...COLOURS.map((colour) => [colour, capital(colour)]),
    ...players.map((_, n) => [`player${n + 1}`, `Player ${n + 1}`]),
  ];
  return [
    field(
      "everyone",
      "Everyone",
      { kind: "choice", choices, value: level },
      setAll,
      about.players[level]?.summary,
    ),
    tableField("first", "Who starts", firsts),
    tableField(
      "seats",
      "Seats",
      about.seats,
      "Whether the players get their colours at random, or in the order below.",
    ),
    h("h3", {}, "The line-up"),
    h("p.help", {}, "A game of two takes the first two, and a game of three the first three."),
    players.map((one, place) => entrant(one, place, read)),
  ];
}
