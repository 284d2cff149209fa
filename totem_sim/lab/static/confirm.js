// Asking before something is lost.

import { button, byId, h } from "./dom.js";

// Resolves to whether the user said `yes`.
export const confirmed = (question, yes, no) =>
  new Promise((resolve) => {
    const dialog = byId("confirm");
    const answer = (isYes) => () => {
      dialog.close();
      resolve(isYes);
    };
    dialog.oncancel = answer(false);
    dialog.replaceChildren(
      h("h2", { id: "confirm-title" }, question),
      h("div.row.tight", {}, button(no, answer(false)), button(yes, answer(true), {}, "primary")),
    );
    dialog.showModal();
  });
