// Saved games: saving this one, asking before it is lost, and opening another.

import { askPatiently } from "../api.js";
import { answered } from "../confirm.js";
import { fileButton } from "../design/fields.js";
import { button, capital, h } from "../dom.js";
import { about, complain, project, save, saved, send, tell } from "../store.js";
import { begin, question } from "./game.js";

const titleOf = (name) => capital(name.replace(/^game-(\d+)-/, "game $1: ").replaceAll("-", " "));

export const fileOfGame = () => project.games.find(({ name }) => name === saved.game?.saved_as);

// Resolves to whether it was saved.
export async function saveGame() {
  const { game } = saved;
  try {
    const { saved_as: name } = await send("save-game", question(game));
    if (saved.game === game) save({ game: { ...game, saved_as: name } });
    tell(`The game is saved as games/${name}.json. “Games…” opens it again.`);
    return true;
  } catch (error) {
    complain(error, "The game was not saved");
    return false;
  }
}

// Resolves to whether the game may go. `loss` says what would happen to it.
export async function mayLose(loss) {
  if (!saved.game || fileOfGame()) return true;
  const answer = await answered(`${loss} Save the game first?`, "Cancel", "Do not save", "Save it first");
  return answer === 2 ? saveGame() : answer === 1;
}

export const mayReplaceGame = () => mayLose("This replaces the game that you have.");

async function open(title, route, body, opened) {
  tell("Opening…");
  try {
    const { game, notes } = await askPatiently(route, await body);
    if (await mayReplaceGame()) {
      begin(game);
      opened();
      tell(notes.join(" "));
    }
  } catch (error) {
    complain(error, `${title} cannot be opened`);
  }
}

async function remove(name) {
  if (await answered(`Delete “${titleOf(name)}” and its file?`, "Keep it", "Delete it"))
    send("remove-game", { name }).catch(complain);
}

function entry({ name, saved: seconds }, opened) {
  const title = titleOf(name);
  const when = new Date(1000 * seconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    {},
    h("p", {}, title, h("span.unit", {}, when)),
    button("Open", () => open(title, "open-game", { name }, opened), { "aria-label": `Open ${title}` }),
    button("Delete", () => remove(name), { "aria-label": `Delete ${title}` }, "link"),
  );
}

// `opened` is called once another game is on the table.
export function shelf(opened) {
  const upload = (name, content) =>
    open(
      name,
      "upload-game",
      content.then((content) => ({ content })),
      opened,
    );
  return [
    h("h2", {}, "Saved games"),
    project.games.length
      ? h(
          "ul",
          {},
          project.games.map((game) => entry(game, opened)),
        )
      : h("p.help", {}, "None yet. Save a game at any turn, and it is listed here."),
    fileButton("game-file", "Open a game's file…", about.upload_bytes, upload),
  ];
}
