// Taking a design away: its files, the command that repeats its figures, and the full report.

import { ask, Latest } from "../api.js";
import { button, byId, fault, h, same, select, show } from "../dom.js";
import { redraw } from "../page.js";
import { status } from "../status.js";
import { save, saved } from "../store.js";
import { reading } from "./reading.js";
import { scorecard } from "./scorecard.js";

const KEPT_MS = 60_000;
const LANGUAGES = { en: "English", fr: "Français" };
const PAPERS = { a4: "A4", letter: "Letter", a3: "A3" };

const dialog = byId("downloads");
const report = new Latest("report");
// The report's design, and the games that the scorecard had `seen` then.
const asked = { design: null, seen: 0, isSaved: false, kitFault: "" };

export const downloadButton = () => button("Download…", () => dialog.showModal());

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

function kitPart() {
  const { language = "en", paper = "a4" } = saved;
  async function print() {
    try {
      const pdf = await ask("kit", { design: saved.design, language, paper });
      const bytes = Uint8Array.from(atob(pdf), (byte) => byte.charCodeAt());
      download(`totem-kit-${language}.pdf`, bytes, "application/pdf");
      asked.kitFault = "";
    } catch (error) {
      asked.kitFault = error.message;
    }
    redraw();
  }
  return [
    h(
      "div.row.tight",
      {},
      button("Download the kit", print, {}, "primary"),
      select(Object.entries(LANGUAGES), language, (language) => save({ language }), { "aria-label": "Language" }),
      select(Object.entries(PAPERS), paper, (paper) => save({ paper }), { "aria-label": "Paper" }),
    ),
    fault(asked.kitFault, "kit-fault"),
  ];
}

const commands = () => [
  h("p.help", {}, "Run these beside the board's file."),
  h("pre", { id: "command", tabindex: 0 }, scorecard.result?.commands.join("\n")),
];

function reportPart() {
  const { result, isBusy } = report.want(asked.design && { design: asked.design, games: asked.seen });
  const keep = () => download("balance-report.html", result, "text/html");
  if (result && !asked.isSaved) keep();
  asked.isSaved = Boolean(result);
  const askFor = (design) => {
    Object.assign(asked, { design, seen: scorecard.result?.games ?? 0 });
    redraw();
  };
  const isOlder = asked.design && !same(asked.design, saved.design);
  const write = button("Write the report", () => askFor(saved.design), { disabled: !scorecard.result });
  return [
    h(
      "div.row.tight",
      {},
      isBusy ? button("Stop", () => askFor(null)) : (!result || isOlder) && write,
      result && button("Download the report again", keep),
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
    h("h3", {}, "Print it, and play tonight"),
    h("p.help", {}, "One PDF with the rules, the board, the cards, the pieces and a log sheet."),
    h("div", {}, kitPart()),
    h("h3", {}, "The report"),
    h("p.help", {}, "On seats, placement, luck and skill. It plays fewer games than the scorecard."),
    h("div", {}, reportPart()),
    h("h3", {}, "Copies of its files"),
    h("div.choices", {}, fileButton("board", files.board), fileButton("rules", files.rules)),
    h("details", { id: "repeat" }, h("summary", {}, "Repeat the figures on the command line"), commands()),
  );
}
