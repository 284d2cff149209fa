// Opening a playtest log, and asking which version its games were of.

import { ask } from "../api.js";
import { answered } from "../confirm.js";
import { fileButton, textInput } from "../design/fields.js";
import { h } from "../dom.js";
import { about, complain, save, saved } from "../store.js";
import { begin } from "./steps.js";

async function open(name, content) {
  const versions = [
    { name: "The standard game", design: about.standard },
    ...(await ask("journal")).filter(({ design }) => design),
    { name: "The design as it is now", design: saved.design },
  ];
  const answer = await answered("Which version did they play?", "Cancel", ...versions.map(({ name }) => name));
  const log = { name, content: await content, people: saved.logPeople ?? "", played: versions[answer - 1]?.design };
  if (answer) begin("even", { log });
}

export const logPart = () => [
  h("pre", {}, 'players,winner,turns\n"Ann, Bob, Zoe",Zoe,61'),
  h(
    "p.help",
    {},
    "A CSV file or a workbook like this, or an export of BG Stats. A column rules_file or board may name a file in the project.",
  ),
  h(
    "label.stack",
    {},
    "Who will play, with commas between",
    textInput({ id: "log-people", value: saved.logPeople ?? "", placeholder: "The log's usual table" }, (logPeople) =>
      save({ logPeople }),
    ),
  ),
  fileButton("log-file", "Open a playtest log…", about.upload_bytes, (...file) => open(...file).catch(complain)),
];
