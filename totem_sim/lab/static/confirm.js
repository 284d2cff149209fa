// Asking before something is lost.

import { button, byId, h } from "./dom.js";

// Resolves to whether the user said `yes`.
export function confirmed(question, yes, no) {
  const dialog = byId("confirm");
  dialog.returnValue = "";
  dialog.replaceChildren(
    h("h2", { id: "confirm-title" }, question),
    h(
      "div.row.tight",
      {},
      button(no, () => dialog.close()),
      button(yes, () => dialog.close("yes"), {}, "primary"),
    ),
  );
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
