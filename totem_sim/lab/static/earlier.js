// What an earlier release of the lab kept in this browser. It is brought in once, and left as it is.

import { send, tell } from "./store.js";

const [STORED, BROUGHT] = ["totem-lab-1", "totem-lab-1-brought"];

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

const remember = (game) => localStorage.setItem(BROUGHT, JSON.stringify({ game }));

// Its game waits here if the project had one of its own.
export const waitingGame = () => read(BROUGHT)?.game;
export const forgetWaitingGame = () => remember(null);

export async function bringIn() {
  const stored = read(STORED);
  if (!stored || read(BROUGHT)) return;
  try {
    remember((await send("bring-in", stored)).unplaced_game);
  } catch (error) {
    tell(`The design that this browser had kept could not be brought in: ${error.message}.`);
  }
}
