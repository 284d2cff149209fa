// The Rules form: every setting that the server lists, but for the cards.

import { button, capital, h } from "../dom.js";
import { about, saved } from "../store.js";
import { CARD_FAMILIES } from "./deck.js";
import { countChooser, faultAt, field, fileField, setter } from "./fields.js";
import { propose } from "./reading.js";

const familyOf = ({ key }) => (key.includes(".") ? key.split(".")[0] : "");

function settingField(setting, hasHelp = true) {
  const help =
    hasHelp && `${setting.meaning.replaceAll("`", "")}${setting.kind === "text" ? ` Values: ${setting.allowed}.` : ""}`;
  return field(setting.key, setting.title, setting, setter(setting), help);
}

function family(settings) {
  const [first] = settings;
  const changed = settings.filter((setting) => setting.value !== setting.default).length;
  return h(
    "details",
    {},
    h("summary", {}, `Fixed ${familyOf(first)}`, changed > 0 && ` (${changed} set)`),
    h(
      "p.help",
      {},
      `${first.meaning.replaceAll("`", "")} Values: ${first.allowed}${first.kind === "text" ? ", with commas between" : ""}.`,
    ),
    settings.map((setting) => settingField(setting, false)),
  );
}

export function rulesForm(read) {
  const { settings } = read;
  const families = [...new Set(settings.map(familyOf))].filter((name) => !["", ...CARD_FAMILIES].includes(name));
  const apply = (keys) => propose("named-rules", "", (design) => Object.assign(design.settings, keys));
  const named = Object.entries(about.rules).filter(([name]) => name !== "standard");
  const reset = () =>
    propose("named-rules", "", (design) => {
      design.settings = {};
    });
  return [
    countChooser(read),
    settings.filter((setting) => !familyOf(setting)).map((setting) => settingField(setting)),
    families.map((name) => family(settings.filter((setting) => familyOf(setting) === name))),
    h("h3", {}, "Whole sets of rules"),
    h(
      "div.choices",
      {},
      named.map(([name, keys]) => button(`${capital(name)} rules`, () => apply(keys))),
    ),
    faultAt("named-rules"),
    h(
      "div.stack",
      {},
      button("Reset the rules and the deck", reset, { disabled: !Object.keys(saved.design.settings).length }),
      fileField("rules"),
    ),
  ];
}
