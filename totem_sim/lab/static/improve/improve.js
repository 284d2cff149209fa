// The Improve section: the searches to choose from, the one under way, or what it found.

import { fileButton, textInput } from "../design/fields.js";
import { peopleOf } from "../design/players.js";
import { lastReading } from "../design/reading.js";
import { button, byId, capital, fault, h, same, segments, show } from "../dom.js";
import { status } from "../status.js";
import { about, save, saved } from "../store.js";
import { begin, dismiss, follow, search, TITLES } from "./searching.js";
import { suggestion } from "./suggestion.js";

const COUNTS = [2, 3, 4];

const isMixed = (count) => saved.design.players.slice(0, count).some((one, _, [first]) => !same(one, first));

const card = (kind, title, words, ...controls) =>
  h("section.panel.search", { id: `${kind}-search` }, h("h2", {}, title), h("p", {}, words), controls);

const start = (kind, more, isDisabled) =>
  button(TITLES[kind], () => begin(kind, more), { disabled: isDisabled }, "primary");

function fromLineUp({ handicaps }) {
  const count = saved.evenCount ?? COUNTS.find(isMixed) ?? COUNTS[0];
  const people = peopleOf(saved.design);
  const players = saved.design.players.slice(0, count).map(({ name }, place) => {
    const words = handicaps[place] ? `${name} with ${handicaps[place]}` : name;
    return people[place] || words;
  });
  return [
    segments(
      "How many sit at the table",
      COUNTS.map((players) => [players, `${players} players`]),
      count,
      (evenCount) => save({ evenCount }),
    ),
    h(
      "p.help",
      {},
      isMixed(count) ? `${capital(players.join("; "))}. ` : "These players are all alike. ",
      button("Choose who plays", () => save({ section: "design", tab: "players" }), {}, "link"),
    ),
    start("even", { count }, !isMixed(count)),
  ];
}

function fromLog() {
  const people = saved.logPeople ?? "";
  const open = async (name, content) => begin("even", { log: { name, content: await content, people } });
  return [
    h("h3", {}, "Or from your playtests"),
    h(
      "p.help",
      {},
      "A CSV file with the columns players, winner and turns, or an export of BG Stats. Its games are taken to be of this design, without help.",
    ),
    h(
      "label.stack",
      {},
      "Who will play, with commas between",
      textInput({ id: "log-people", value: people, placeholder: "The log's usual table" }, (logPeople) =>
        save({ logPeople }),
      ),
    ),
    fileButton("log-file", "Open a playtest log…", about.upload_bytes, open),
  ];
}

function choices(read) {
  if (read.problems.length) return fault("The board is not complete. Finish it under Design.", "unsearchable");
  return h(
    "div",
    { id: "searches" },
    card(
      "rules",
      "House rules",
      "Tries where to sit, who starts, and rules such as a start that passes to the left. It advises the smallest change that makes the seats fair.",
      start("rules"),
    ),
    card(
      "board",
      "The board",
      "Keeps your board's shape, and draws its marks anew. The goals are fair colours and less luck in placement, with about the same length and reward for skill.",
      start("board"),
    ),
    card(
      "even",
      "Unequal players",
      "Finds the simplest help that gives everybody a fair share of the wins, such as more cards or a shorter totem.",
      fromLineUp(read),
      fromLog(),
    ),
    h("p.help", {}, "A search takes up to a minute or so, and longer with slow players. Nothing changes until you accept what it finds."),
  );
}

const underWay = ({ kind }) =>
  h(
    "section.panel",
    { id: "searching", tabindex: -1 },
    h("h2", {}, TITLES[kind]),
    status(search, `${capital(search.progress?.doing || "starting")}…`),
    !search.error && h("p.help", {}, "You can carry on in the other sections meanwhile."),
    h("div", {}, button(search.error ? "Back" : "Cancel", dismiss)),
  );

export function showImprove() {
  const [asked, read, isSeen] = [follow(), lastReading(), saved.section === "improve"];
  const outcome = suggestion(isSeen);
  if (isSeen) show(byId("improve"), asked ? underWay(asked) : outcome || (read && choices(read)));
}
