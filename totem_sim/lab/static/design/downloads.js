// Taking a design away: its files, the command that repeats its figures, and the full report.

import { Latest } from "../api.js";
import { button, byId, counted, h, show } from "../dom.js";
import { redraw } from "../page.js";
import { status } from "../status.js";
import { saved } from "../store.js";
import { reading } from "./reading.js";
import { scorecard } from "./scorecard.js";

const KEPT_MS = 60_000;

const dialog = byId("downloads");
const report = new Latest("report");
const asked = { design: null, isSaved: false, copied: "" }; // the report's design, and the command

export function openDownloads() {
  dialog.showModal();
  redraw();
}

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

const fileButton = (kind, file) =>
  button(
    [h("strong", {}, `The ${kind}`), h("span.help", {}, file?.name ?? "is not complete")],
    () => download(file.name, file.text, "application/toml"),
    { id: `download-${kind}`, disabled: !file },
    "tile",
  );

function commands() {
  if (!scorecard.result)
    return h(
      "p.help",
      {},
      scorecard.isBusy ? "The command follows with the figures." : "There are no figures to repeat.",
    );
  const text = scorecard.result.commands.join("\n");
  const copy = () =>
    navigator.clipboard.writeText(text).then(() => {
      asked.copied = text;
      redraw();
    });
  return [
    h(
      "p.help",
      {},
      `Run this beside the two files, to get this design's figures from ${counted(scorecard.result.games, "game")}. The line-up is in the command.`,
    ),
    h("pre", { id: "command", tabindex: 0 }, text),
    button(asked.copied === text ? "✓ Copied" : "Copy", copy),
  ];
}

function reportPart() {
  if (asked.design !== saved.design) asked.design = null;
  const { result, isBusy } = report.want(asked.design);
  const save = () => download("balance-report.html", result, "text/html");
  if (result && !asked.isSaved) save();
  asked.isSaved = Boolean(result);
  const ask = (design) => {
    asked.design = design;
    redraw();
  };
  if (result) return button("Download the report again", save);
  return [
    isBusy
      ? button("Stop", () => ask(null))
      : button("Write the report", () => ask(saved.design), { disabled: !scorecard.result }, "primary"),
    status(report, "Playing the report's games. Changing the design stops them."),
  ];
}

export function showDownloads() {
  const files = reading.result?.files ?? {};
  show(
    dialog,
    h(
      "div.row",
      {},
      h("h2", { id: "downloads-title" }, "Download this design"),
      button("Close", () => dialog.close()),
    ),
    h("div.choices", {}, fileButton("board", files.board), fileButton("rules", files.rules)),
    h("h3", {}, "Repeat the figures"),
    h("div", {}, commands()),
    h("h3", {}, "The full report"),
    h("p.help", {}, "One page on seats, placement, luck, skill and how games go. It takes about a minute."),
    h("div", {}, reportPart()),
  );
}
