// The review of a finished game, in the report's viewer.

import { Latest } from "../api.js";
import { button, byId, h, show } from "../dom.js";
import { status } from "../status.js";
import { saved } from "../store.js";
import { mountViewer } from "../web/viewer.js";
import { showReviewed } from "./game.js";

const review = new Latest("review");
let mounted = { result: null, stop: null };

export function showReview(question) {
  // Out of sight, no review is begun, and the viewer must not take the arrow keys.
  const isSeen = saved.section === "play";
  review.want(isSeen || review.isBusy || review.result ? question : null);
  const result = isSeen ? review.result : null;
  show(
    byId("findings"),
    h(
      "div.row",
      {},
      h("h2", {}, "The review"),
      button("Back to the table", () => showReviewed(false)),
    ),
    status(review, "Playing on from every turn, many times…"),
    result?.warnings.map((warning) => h("p.help", {}, warning)),
  );
  if (result === mounted.result) return;
  mounted.stop?.();
  byId("viewer").replaceChildren();
  mounted = { result, stop: result && mountViewer(byId("viewer"), result.viewer) };
}
