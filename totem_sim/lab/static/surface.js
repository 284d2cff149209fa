// A drawn board that takes mouse, touch and keyboard alike.

import { byId } from "./dom.js";
import { drawBoard, placeOf, squareAt } from "./web/board.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// `user` has press(square) and describe(square), and may have drag(square), release(square) and
// cancel(). Enter and Space press and release.
export class Surface {
  #scene = null;
  #drawn = "";
  #cursor = "a1";
  #hasCursor = false;
  #held = null;

  constructor(svg, user) {
    Object.assign(this, { svg, user });
    svg.setAttribute("tabindex", 0);
    svg.setAttribute("role", "application");
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#drag(event);
    svg.onpointerup = (event) => this.#release(event, this.#squareUnder(event));
    svg.onpointercancel = (event) => this.#release(event, null);
    svg.onkeydown = (event) => this.#key(event);
    // Not onfocus: with that, a browser makes an SVG's parts focusable.
    document.addEventListener("focusin", () => this.#showCursor(svg.matches(":focus-visible")));
    document.addEventListener("focusout", () => this.#showCursor(false));
  }

  draw(scene = this.#scene) {
    if (!scene) return;
    this.#scene = scene;
    if (!this.#has(...placeOf(this.#cursor))) this.#cursor = "a1";
    const drawing = JSON.stringify([scene, this.#hasCursor && this.#cursor]);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const own = scene.highlights?.[this.#cursor] ?? "";
    const cursor = this.#hasCursor ? { [this.#cursor]: `${own} cursor` } : {};
    drawBoard(this.svg, { ...scene, highlights: { ...scene.highlights, ...cursor } });
  }

  moveCursor(square) {
    this.#cursor = square;
  }

  #has = (x, y) => this.#scene.grid[y]?.[x] !== undefined;

  #showCursor(isShown) {
    this.#hasCursor = isShown;
    this.draw();
  }

  #squareUnder({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const [x, y] = [Math.round(point.x), Math.round(point.y)];
    return this.#has(x, y) ? squareAt(x, y) : null;
  }

  #press(event) {
    const square = this.#squareUnder(event);
    if (!square || event.button || !event.isPrimary) return;
    this.svg.setPointerCapture(event.pointerId); // the squares are replaced as they are drawn
    this.#held = this.#cursor = square;
    this.#hasCursor = false;
    this.user.press(square);
  }

  #drag(event) {
    const square = this.#held && event.isPrimary && this.#squareUnder(event);
    if (square && square !== this.#held) this.user.drag?.((this.#held = square));
  }

  #release(event, square) {
    if (!this.#held || !event.isPrimary) return;
    this.#held = null;
    this.user.release?.(square);
  }

  #key(event) {
    if (event.key in STEPS) {
      const [x, y] = placeOf(this.#cursor).map((at, axis) => at + STEPS[event.key][axis]);
      if (this.#has(x, y)) this.#cursor = squareAt(x, y);
    } else if (event.key === "Enter" || event.key === " ") {
      this.user.press(this.#cursor);
      this.user.release?.(this.#cursor);
    } else if (event.key === "Escape") this.user.cancel?.();
    else return;
    event.preventDefault();
    this.#showCursor(true);
    byId("spoken").textContent = `${this.#cursor}: ${this.user.describe(this.#cursor)}`;
  }
}
