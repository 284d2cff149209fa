// Steps through recorded games. It takes what viewer.py makes, and is styled by viewer.css.
import { add, drawBoard, drawCard } from "./board.js";

const KEY = "R3 is red’s totem, three pieces tall. A circle is a head, a triangle a foot, and ◆ the centre. " +
  "On a card, the totem walks to a dot and jumps to a ring; an arrow means any distance.";
const SHIELD = "A shield marks a totem that is safe: no move may end on it.";
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

const capital = (text) => text[0].toUpperCase() + text.slice(1);

function tableAfter(game, turns) {
  const [seats, loose] = [{}, { ...game.loose }];
  for (const step of game.steps.slice(0, turns + 1)) {
    Object.assign(seats, step.seats);
    delete loose[step.collected];
  }
  return { seats: Object.entries(seats).map(([colour, seat]) => ({ colour, ...seat })), loose };
}

// Each colour's chance to win after each turn, with its interval as a band.
function drawCurve(svg, { steps, turning_point: turningPoint }) {
  const line = (colour, end) => steps.map(({ chances }, n) => `${n},${100 - 100 * chances[colour][end]}`);
  const width = Math.max(steps.length - 1, 1);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 -2 ${width} 104`);
  if (turningPoint) add(svg, "rect", { x: turningPoint - 1, y: -2, width: 1, height: 104, class: "turning" });
  add(svg, "path", { d: [0, 50, 100].map((y) => `M0 ${y}H${width}`).join(""), class: "level" });
  Object.keys(steps[0].chances).forEach((colour, n) => {
    add(svg, "polygon", { points: [...line(colour, "low"), ...line(colour, "high").reverse()].join(" "), class: colour });
    add(svg, "polyline", { points: line(colour, "value").join(" "), class: colour, "stroke-dasharray": DASHES[n] });
  });
  steps.forEach((step, n) => step.is_mistake && add(svg, "path", { d: `M${n} 102v-9`, class: "mistake" }));
  return add(svg, "path", { d: "M0 -2V102", class: "cursor" });
}

// Turn numbers under the curve, at a round step.
function drawScale(parent, turns) {
  const step = [1, 5, 10, 20, 50, 100].find((round) => turns / round <= 8) ?? 100 * Math.ceil(turns / 800);
  parent.replaceChildren();
  for (let turn = step; turn <= turns; turn += step) {
    add(parent, "span", {}, turn === step ? `turn ${turn}` : turn).style.left = `${(100 * turn) / turns}%`;
  }
}

// Fill an element with a viewer, and return a function that takes it away again.
export function mountViewer(element, { grid, cards, goal, games }) {
  const root = add(element, "div", { class: "viewer", role: "group", "aria-label": "Game viewer" });
  const choices = add(root, "div", { class: "games" });
  const stage = add(root, "div", { class: "stage" });
  const [play, side] = [add(stage, "div", { class: "play" }), add(stage, "div", { class: "side" })];
  const board = add(play, "svg", { role: "img", "aria-label": "The board" });
  const controls = add(play, "div", { class: "controls" });
  const button = (text, name, by) => add(controls, "button", { type: "button", "aria-label": name, title: name }, text)
    .addEventListener("click", () => goBy(by));
  button("«", "Start", -Infinity);
  button("‹", "Back", -1);
  const slider = add(controls, "input", { type: "range", min: 0, value: 0, "aria-label": "Turn" });
  button("›", "Next", 1);
  button("»", "End", Infinity);
  const told = add(side, "p", { class: "told", "aria-live": "polite" });
  const review = add(side, "div", { class: "review" });
  const curve = add(review, "svg", { preserveAspectRatio: "none", role: "img", "aria-label": "The chances to win, by turn" });
  const scale = add(review, "div", { class: "scale", "aria-hidden": true });
  const chances = add(review, "p", { class: "chances" });
  const advice = add(review, "p", { class: "advice" });
  const hands = add(side, "div");
  const summary = add(root, "div", { class: "summary" });
  const about = add(root, "p", { class: "about" });
  add(root, "p", { class: "about" }, `${KEY} The keys ←, →, Home and End step through the turns.`);
  const command = add(root, "pre");
  let game, last, cursor;

  function drawHands(seats, played) {
    hands.replaceChildren();
    for (const seat of seats) {
      const hand = add(hands, "div", { class: `hand ${seat.colour}` });
      const name = add(hand, "div");
      add(name, "strong", {}, capital(seat.colour));
      add(name, "span", {}, ` (${seat.player}), ${seat.height} of ${seat.complete_at} pieces `);
      if (seat.safe) add(name, "span", {}, "and safe from hits ");
      if (seat.state) add(name, "em", {}, seat.state);
      for (const card of seat.hand) drawCard(hand, cards[card]).dataset.card = card;
      if (played?.colour !== seat.colour) continue;
      const card = drawCard(hand, cards[played.card]);
      card.classList.add("played");
      card.prepend(add(card, "b", {}, played.did));
    }
  }

  function drawReview(turn, step) {
    const key = ["The curve: the chance to win, from 0 to 100%, with every hand known."];
    if (game.turning_point) key.push(`The band is the turning point, turn ${game.turning_point}.`);
    if (game.steps.some((one) => one.is_mistake)) key.push("Ticks mark mistakes.");
    cursor.setAttribute("transform", `translate(${turn})`);
    chances.replaceChildren(`${key.join(" ")} `);
    Object.entries(step.chances).forEach(([colour, { text }], n) => {
      const entry = add(chances, "span", { class: colour });
      add(add(entry, "svg", { viewBox: "0 0 24 8" }), "polyline", { points: "0,4 24,4", "stroke-dasharray": DASHES[n] });
      entry.append(`${colour} ${text}`);
    });
    advice.textContent = step.remark ?? "";
    advice.classList.toggle("faulty", Boolean(step.is_mistake));
    if (step.moves.some(({ kind }) => kind === "better")) advice.append(" The dashed arrow is the better move.");
  }

  function drawSummary() {
    summary.replaceChildren();
    for (const { text, turns } of game.summary) {
      const paragraph = add(summary, "p", {}, text);
      for (const turn of turns) {
        add(paragraph, "button", { type: "button" }, `See turn ${turn}`).addEventListener("click", () => {
          show(turn);
          slider.focus({ preventScroll: true });
          board.scrollIntoView({ block: "nearest" });
        });
      }
    }
  }

  function show(turn) {
    const [{ seats, loose }, step] = [tableAfter(game, turn), game.steps[turn]];
    slider.value = turn;
    drawBoard(board, { grid, marks: false, loose, totems: seats, moves: step.moves });
    drawHands(seats, step.played);
    if (cursor) drawReview(turn, step);
    told.textContent = turn ? `Turn ${turn} of ${game.length}: ${step.told}` : "The deal.";
    if (turn === last) told.append(turn < game.length ? " The rest is left out. " : " ", game.ending);
  }

  const goTo = (turn) => show(Math.min(Math.max(turn, 0), last));
  const goBy = (turns) => goTo(Number(slider.value) + turns);

  function choose(index) {
    game = games[index];
    slider.max = last = game.steps.length - 1;
    command.textContent = game.command;
    about.textContent = `${goal} ${game.rules}`;
    if (game.steps.some(({ seats }) => Object.values(seats).some(({ safe }) => safe))) about.append(` ${SHIELD}`);
    cursor = game.steps[0].chances && drawCurve(curve, game);
    review.hidden = !cursor;
    drawScale(scale, last);
    drawSummary();
    [...choices.children].forEach((choice, n) => choice.setAttribute("aria-pressed", n === index));
    show(0);
  }

  // The keys are the viewer's while its board is on the screen, unless they are being typed somewhere.
  function onKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const { top, bottom } = board.getBoundingClientRect();
    const isTyped = event.target !== slider && event.target.matches?.("input, textarea, select");
    if (!by || isTyped || bottom <= 0 || top >= innerHeight || event.altKey || event.ctrlKey || event.metaKey) return;
    const before = slider.value;
    event.preventDefault();
    goBy(by);
    // At the first turn Home goes on to the top of the page, and at the last End to its foot.
    if (slider.value === before && !Number.isFinite(by)) scrollTo(0, Math.sign(by) * document.body.scrollHeight);
  }

  if (games.length > 1) {
    games.forEach(({ title }, n) => add(choices, "button", { type: "button" }, title).addEventListener("click", () => choose(n)));
  }
  slider.addEventListener("input", () => goBy(0));
  curve.addEventListener("click", ({ clientX }) => {
    const { left, width } = curve.getBoundingClientRect();
    goTo(Math.round(((clientX - left) / width) * last));
  });
  document.addEventListener("keydown", onKey);
  choose(0);
  return () => {
    document.removeEventListener("keydown", onKey);
    root.remove();
  };
}
