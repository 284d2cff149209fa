// The Players form: who plays, under which names, and with what help.

import { capital, h, segments } from "../dom.js";
import { about, saved } from "../store.js";
import { control, faultAt, field } from "./fields.js";
import { propose } from "./reading.js";

const MIXED = "mixed";
const AS_THE_TABLE = ["", "As the table"];

export const playerChoices = () => Object.keys(about.players).map((name) => [name, capital(name)]);

// An entrant as another player, with those of its options that the other has too.
export function recast({ options }, name) {
  const known = about.players[name].options.map(({ key }) => key);
  return {
    name,
    options: Object.fromEntries(Object.entries(options).filter(([key]) => known.includes(key))),
  };
}

// How many people are named, if they make a table. It is then the only one that is judged.
export const familySize = ({ people }) => (people.length > 1 ? Math.min(people.length, 4) : 0);

const earlierNames = []; // so that a smaller table, chosen by mistake, loses none
const withPlaces = (people, count) =>
  Array.from({ length: count }, (_, place) => people[place] ?? earlierNames[place] ?? `Player ${place + 1}`);

// `choices` are [how many, text], where 0 is anybody.
export function sizeChooser(choices) {
  function set(count) {
    Object.assign(earlierNames, saved.design.people);
    propose("people", "", (design) => (design.people = withPlaces(design.people, count)));
  }
  return segments("Who plays", choices, familySize(saved.design), set);
}

// A place's name and its kind of player. Without a name, the last leaves the family unless it `stays`.
export function sitter(place, stays = false) {
  const { people, players } = saved.design;
  const [id, title] = [`player${place + 1}`, `Player ${place + 1}`];
  const rename = (typed) =>
    propose(`${id}-name`, typed, (design) => {
      const name = stays && !typed.trim() ? title : typed;
      design.people = withPlaces(design.people, Math.max(design.people.length, place + 1)).with(place, name);
    });
  const choose = (name) => propose(id, name, ({ players }) => (players[place] = recast(players[place], name)));
  const value = people[place] === title ? "" : (people[place] ?? "");
  const placeholder = familySize(saved.design) && place >= people.length ? "Not playing" : title;
  return h(
    "div.sitter",
    {},
    control(`${id}-name`, { kind: "text", value, placeholder, label: `${title}'s name` }, rename),
    control(
      id,
      { kind: "choice", choices: playerChoices(), value: players[place].name, label: `${title} plays like` },
      choose,
    ),
    faultAt(`${id}-name`),
    faultAt(id),
  );
}

function optionField(place, option, settings) {
  const id = `player${place + 1}.${option.key}`;
  const value = String(saved.design.players[place].options[option.key] ?? option.default);
  const set = (typed) =>
    propose(id, typed, ({ players }) => {
      if (typed === option.default || !typed.trim()) delete players[place].options[option.key];
      else players[place].options[option.key] = typed;
    });
  const placeholder = settings.find(({ key }) => key === option.key)?.value;
  const choices = option.choices && !option.default ? [AS_THE_TABLE, ...option.choices] : option.choices;
  return field(id, option.title, { ...option, value, placeholder, choices }, set, `${capital(option.meaning)}.`);
}

const entrant = ({ name }, place, { settings, options }) =>
  h(
    "div.entrant",
    {},
    sitter(place),
    h(
      "details",
      { id: `player${place + 1}-options` },
      h("summary", {}, options[place] ? `With ${options[place]}` : "Help and skill"),
      about.players[name].options.map((option) => optionField(place, option, settings)),
    ),
  );

export function playersForm(read) {
  const { players } = saved.design;
  const level = players.every(({ name }) => name === players[0].name) ? players[0].name : MIXED;
  const choices = level === MIXED ? [[MIXED, "Mixed"], ...playerChoices()] : playerChoices();
  const setAll = (name) =>
    propose("everyone", name, (design) => (design.players = design.players.map((one) => recast(one, name))));
  const help = familySize(saved.design)
    ? "Only these people's table is judged."
    : "A table of two takes the first two. Type names to judge one family's table.";
  return [
    h(
      "div.stack",
      {},
      sizeChooser([
        [0, "Anybody"],
        [2, "Two"],
        [3, "Three"],
        [4, "Four"],
      ]),
      h("p.help", {}, help),
    ),
    players.map((one, place) => entrant(one, place, read)),
    field("everyone", "Everyone", { kind: "choice", choices, value: level }, setAll, about.players[level]?.summary),
  ];
}
