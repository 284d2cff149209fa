// The Deck form: each card's moves and copies, and a new card with its preview.

import { Latest } from "../api.js";
import { button, byId, counted, fault, h } from "../dom.js";
import { edited, save, saved } from "../store.js";
import { drawCard } from "../web/board.js";
import { control, countChooser, faultAt, keyOnShow, setter, textInput } from "./fields.js";
import { propose } from "./reading.js";

const EXAMPLES = {
  queen: "straight:any + diagonal:any",
  knight: "ell:2x1:jump",
  king: "straight:1 + diagonal:1",
};

const EFFECTS = {
  none: "No effect",
  again: "Go again",
  skip: "Skip the next",
  swap: "Swap places",
  bump: "Send a rival home",
};

export const CARD_FAMILIES = ["card", "deck", "effect"];

const preview = new Latest("reading", 150);
const NAME = /^[a-z]\w{0,19}$/;
const NAME_RULE = "Start a name with a letter, and use up to 20 of: a to z without accents, digits and spaces.";
const BLANK = { name: "", moves: "" };
const type = (changes) => save({ newCard: { ...BLANK, ...saved.newCard, ...changes } });

export const cardPicture = (card) => drawCard(h("div"), card);

const warnings = (flaws, name) => flaws.filter(({ card }) => card === name).map(({ text }) => h("p.warning", {}, text));

function cardRow([name, card], { settings, flaws }) {
  const [moves, copies, effect] = CARD_FAMILIES.map((family) =>
    settings.find(({ key }) => key === `${family}.${name}`),
  );
  const effects = effect.allowed.split(", ").map((value) => [value, EFFECTS[value]]);
  const isChanged = [moves, copies, effect].some((setting) => setting && setting.value !== setting.default);
  const forget = () =>
    propose(copies.key, undefined, (design) => {
      for (const family of CARD_FAMILIES) delete design.settings[keyOnShow(`${family}.${name}`)];
    });
  const word = copies.default === undefined ? "remove" : "reset";
  return h(
    `div.deck-card.${isChanged ? "changed" : ""}`,
    { id: `kind-${name}` },
    cardPicture(card),
    h(
      "div.stack",
      {},
      h(
        "div.row",
        {},
        control(copies.key, { ...copies, label: `Copies of ${card.title}` }, setter(copies)),
        isChanged && button(word, forget, { "aria-label": `${word} ${card.title}` }, "link"),
      ),
      moves && control(moves.key, { ...moves, label: `Moves of ${card.title}` }, setter(moves)),
      control(
        effect.key,
        { ...effect, kind: "choice", choices: effects, label: `Effect of ${card.title}` },
        setter({ default: "none", ...effect }),
      ),
    ),
    faultAt(copies.key),
    moves && faultAt(moves.key),
    faultAt(effect.key),
    warnings(flaws, name),
  );
}

function newCard(settings, cards) {
  const fresh = saved.newCard ?? BLANK;
  const name = fresh.name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  const kind = name || "new_card";
  const withCard = (design) => (design.settings[`card.${kind}`] = fresh.moves);
  const misnamed = Object.hasOwn(cards, name)
    ? `There is already a card called ${name}.`
    : !NAME.test(kind) && NAME_RULE;
  const { result, error } = preview.want(fresh.moves.trim() && !misnamed ? { design: edited(withCard) } : null);
  async function add(event) {
    event.preventDefault();
    if (!(await propose("new-card", "", withCard))) return;
    type(BLANK);
    byId("new-name")?.focus();
  }
  const input = (key, label, placeholder) =>
    textInput({ id: `new-${key}`, value: fresh[key], placeholder, "aria-label": label }, (text) =>
      type({ [key]: text }),
    );
  return h(
    "form",
    { id: "new-card", onsubmit: add },
    h("h3", {}, "A new card"),
    h(
      "div.deck-card",
      {},
      h("div", { id: "preview" }, result ? cardPicture(result.cards[kind]) : h("span.totem-card.blank", {}, "?")),
      h("div.stack", {}, input("name", "The new card's name", "Name"), input("moves", "The new card's moves", "Moves")),
      fault(misnamed || error),
      faultAt("new-card"),
      result && warnings(result.flaws, kind),
    ),
    h(
      "p.help",
      {},
      `Write ${settings.find(({ key }) => key.startsWith("card.")).allowed}. Or try a `,
      Object.entries(EXAMPLES).map(([example, moves], index) => [
        index > 0 && ", ",
        button(example, () => type({ name: example, moves }), {}, "link"),
      ]),
      ".",
    ),
    h("button.primary", { disabled: !name || !result }, "Add to the deck"),
  );
}

export function deckForm(read) {
  const { settings, cards } = read;
  const copies = Object.values(cards).reduce((sum, card) => sum + card.copies, 0);
  return [
    countChooser(read),
    h("p.help", {}, h("strong", {}, `${counted(copies, "card")}. `), "A card walks to a dot, and jumps to a ring."),
    Object.entries(cards).map((entry) => cardRow(entry, read)),
    newCard(settings, cards),
  ];
}
