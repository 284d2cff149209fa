// Asking before something is lost.

import { button, byId, h } from "./dom.js";

// Resolves to the place of the answer that was given. The first changes nothing.
export const answered = (question, ...answers) =>
  new Promise((resolve) => {
    const dialog = byId("confirm");
    const give = (place) => () => {
      dialog.close();
      resolve(place);
    };
    dialog.oncancel = give(0);
    dialog.replaceChildren(
      h("h2", { id: "confirm-title" }, question),
      h(
        "div.row.tight",
        {},
        answers.map((text, place) => button(text, give(place), {}, place === answers.length - 1 ? "primary" : "")),
      ),
    );
    dialog.showModal();
  });
