// Taking a design away: its files, the command that repeats its figures, and the full report.

import { Latest } from "../api.js";
import { button, byId, counted, h, same, show } from "../dom.js";
import { redraw } from "../page.js";
import { status } from "../status.js";
import { about, saved } from "../store.js";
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
    [h("strong", {}, `The ${kind}`), h("span.help", {}, file?.name ?? "")],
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
      `Run this beside the board's file, to get this design's figures from ${counted(scorecard.result.games, "game")}. The rules and the line-up are in the command.`,
    ),
    h("pre", { id: "command", tabindex: 0 }, text),
    button(asked.copied === text ? "✓ Copied" : "Copy", copy),
  ];
}

function reportPart() {
  const { result, isBusy } = report.want(asked.design);
  const save = () => download("balance-report.html", result, "text/html");
  if (result && !asked.isSaved) save();
  asked.isSaved = Boolean(result);
  const ask = (design) => {
    asked.design = design;
    redraw();
  };
  const isOlder = asked.design && !same(asked.design, saved.design);
  const write = button(
    "Write the report",
    () => ask(saved.design),
    { disabled: !scorecard.result },
    "primary",
  );
  return [
    h(
      "div.row.tight",
      {},
      isBusy ? button("Stop", () => ask(null)) : (!result || isOlder) && write,
      result && button("Download the report again", save),
    ),
    status(report, "Playing the report's games. You can carry on meanwhile."),
    isOlder && h("p.help", {}, "The design has changed since this report was asked for."),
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
    h(
      "p.help",
      {},
      "Its files are always up to date in ",
      h("code", {}, about.project.folder),
      ". These are copies.",
    ),
    h("div.choices", {}, fileButton("board", files.board), fileButton("rules", files.rules)),
    h("h3", {}, "Repeat the figures"),
    h("div", {}, commands()),
    h("h3", {}, "The full report"),
    h("p.help", {}, "One page on seats, placement, luck, skill and how games go. It takes about a minute."),
    h("div", {}, reportPart()),
  );
}
