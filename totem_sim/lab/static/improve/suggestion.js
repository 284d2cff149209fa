// What a search found, beside the design as it is, to accept or discard.

import { Latest } from "../api.js";
import { differences } from "../design/differences.js";
import { figures, KEY, verdictLines } from "../design/figures.js";
import { peopleOf } from "../design/players.js";
import { lastReading } from "../design/reading.js";
import { button, counted, h, same, segments } from "../dom.js";
import { picture } from "../picture.js";
import { status } from "../status.js";
import { change, save, saved, tell } from "../store.js";
import { dismiss } from "./searching.js";

const trial = new Latest("scorecard");

function accept({ design }, { people }) {
  const person = (name, place) => {
    const { name: player, options } = design.players[place];
    return { name, player, mistakes: options.mistakes ?? null };
  };
  change(design);
  if (people.length) save({ people: people.map(person) });
  dismiss();
  save({ section: "design" });
  tell("The suggestion is now your design. Undo takes it back.");
}

const side = (id, title, design, scores, beside) =>
  h(
    "section.panel.side",
    { id },
    picture(design),
    h("div", {}, h("h2", {}, title), scores && verdictLines(scores.verdict)),
    scores && figures(scores, beside.columns),
  );

function comparison(offer, before) {
  const { result } = trial;
  const title = saved.suggestion.unhelped ? "Your design, with these people" : "Your design now";
  return [
    side("before", title, before, result?.before, result),
    side("after", "Suggested", offer.design, result, result?.before),
    h("p.help", {}, KEY, " ", lastReading()?.notice),
  ];
}

function changes(offer, before) {
  const { result, isBusy } = trial;
  const games = result && `From ${counted(result.games, "fresh game")} at each table`;
  return h(
    "div",
    { id: "trial", "data-state": isBusy ? "measuring" : "done" },
    h("p", {}, h("strong", {}, "Changes: "), `${differences(before, offer.design).join("; ") || "none"}.`),
    result?.effects.map((effect) => h("p", {}, effect)),
    result?.warnings.map((warning) => h("p.warning", {}, warning)),
    status(trial, result ? `${games}, and sharpening…` : "Measuring both…"),
    result && !isBusy && h("p.status", {}, `${games}.`),
  );
}

export function suggestion(isSeen) {
  const { suggestion: outcome, design } = saved;
  const offer = outcome?.offers[outcome.chosen];
  const before = outcome?.unhelped ?? design;
  trial.want(
    offer && isSeen
      ? {
          design: offer.design,
          baseline: before,
          people: outcome.people.length ? outcome.people : peopleOf(design),
          measures: outcome.measures,
          counts: outcome.counts,
          is_trial: true,
        }
      : null,
  );
  if (!outcome || !isSeen) return null;
  const { headline, lines, warnings, offers, chosen, from } = outcome;
  const choose = (index) => save({ suggestion: { ...outcome, chosen: index } });
  return h(
    "div",
    { id: "suggestion" },
    h(
      "section.panel",
      { id: "outcome", tabindex: -1 },
      h("h2", {}, headline),
      verdictLines([...(offer?.lines ?? []), ...lines]),
      warnings.map((warning) => h("p.warning", {}, warning)),
      !same(from, design) &&
        h("p.warning", {}, "The design has changed since this search began. Accepting takes that change back."),
      h(
        "div.row.tight",
        {},
        offers.length > 1 &&
          segments(
            "The suggestions",
            offers.map(({ title }, index) => [index, title]),
            chosen,
            choose,
          ),
        offer && button("Accept", () => accept(offer, outcome), {}, "primary"),
        button(offer ? "Discard" : "Back", dismiss),
      ),
      offer && changes(offer, before),
    ),
    offer && comparison(offer, before),
  );
}
