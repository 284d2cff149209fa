// The Improve section: the searches to choose from, the one under way, or what it found.

import { familySize, sitter, sizeChooser } from "../design/players.js";
import { lastReading } from "../design/reading.js";
import { button, byId, capital, fault, h, same, show } from "../dom.js";
import { status } from "../status.js";
import { save, saved } from "../store.js";
import { logPart } from "./log.js";
import { askWhoPlays, begin, dismiss, follow, search, TITLES } from "./steps.js";
import { suggestion } from "./suggestion.js";

const card = (id, title, words, ...controls) =>
  h("section.panel.search", { id }, h("h2", {}, title), h("p", {}, words), controls);

function whoPlays() {
  const count = familySize(saved.design);
  const players = saved.design.players.slice(0, count);
  const areAlike = players.every((one) => same(one, players[0]));
  return [
    card(
      "who-plays",
      "Who plays?",
      "Say how many you are, and how each plays. Planner stands for a careful adult.",
      sizeChooser([2, 3, 4].map((people) => [people, `${people} people`])),
      players.map((_, place) => sitter(place, true)),
      count > 0 && areAlike && h("p.help", {}, "These players are all alike, so nobody needs help."),
      h(
        "div.row.tight",
        {},
        button("Find help for them", () => begin("even"), { disabled: areAlike }, "primary"),
        button("Back", () => save({ isAskingWho: false })),
      ),
    ),
    card("from-log", "Or from your playtests", "A log shows each person's skill.", logPart()),
  ];
}

const SEARCHES = {
  rules: ["House rules", "Where to sit, who starts, and other small changes, for each number of players."],
  board: ["The board", "Keeps its shape and draws its marks anew, for fair chairs and less luck in placement."],
  even: ["Unequal players", "The simplest help that gives everybody a fair chance, such as more cards."],
};

function searchCard([kind, [title, words]]) {
  const start = kind === "even" ? askWhoPlays : () => begin(kind);
  return card(`${kind}-search`, title, words, button(TITLES[kind], start, {}, "primary"));
}

function choices(read) {
  if (read.problems.length) return fault("The board is not complete. Finish it under Design.", "unsearchable");
  return h(
    "div",
    { id: "searches" },
    saved.isAskingWho ? whoPlays() : Object.entries(SEARCHES).map(searchCard),
    h("p.help", {}, "A search takes up to a minute or so. Its rules or board count only once you accept them."),
  );
}

const underWay = ({ kind }) =>
  h(
    "section.panel",
    { id: "searching", tabindex: -1 },
    h("h2", {}, TITLES[kind]),
    status(search, `${capital(search.progress?.doing || "starting")}…`),
    !search.error && h("p.help", {}, "You can carry on in the other sections meanwhile."),
    h("div", {}, button(search.error ? "Back" : "Cancel", () => dismiss())),
  );

export function showImprove() {
  const [asked, read, isSeen] = [follow(), lastReading(), saved.section === "improve"];
  const outcome = suggestion(isSeen);
  if (isSeen) show(byId("improve"), asked ? underWay(asked) : outcome || (read && choices(read)));
}
