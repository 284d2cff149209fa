// Steps through recorded games. It takes what viewer.py makes, and is styled by viewer.css.
import { add, drawBoard, drawCard, placeOf } from "./board.js";

const KEY = "R3 is red’s totem, three pieces tall. A circle is a head, a triangle a foot, and ◆ the centre. " +
  "On a card, the totem walks to a dot and jumps to a ring; an arrow means any distance.";
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const points = (share) => (100 * share).toFixed(0);

function tableAfter(game, turns) {
  const [seats, loose] = [{}, {}];
  for (const [colour, { player, totem, heads, feet, hand }] of Object.entries(game.deal)) {
    const height = game.complete_at[colour] - heads.length - feet.length;
    seats[colour] = { colour, player, square: totem, height, hand: [...hand] };
    for (const square of heads) loose[square] = [colour, "head"];
    for (const square of feet) loose[square] = [colour, "foot"];
  }
  for (const { colour, card, to, drew, effect } of game.turns.slice(0, turns)) {
    const seat = seats[colour];
    seat.hand.splice(seat.hand.indexOf(card), 1);
    if (drew) seat.hand.push(drew);
    if (to) seat.square = to;
    if (effect?.to) seats[effect.colour].square = effect.to;
    if (to in loose) seat.height += 1;
    delete loose[to];
  }
  return { seats: Object.values(seats), loose };
}

// Each colour's chance to win after each turn, with its interval as a band.
function drawCurve(svg, game) {
  const all = [game.opening, ...game.turns.map((turn) => turn.chances)];
  const line = (colour, end) => all.map((chances, n) => `${n},${100 - 100 * chances[colour][end]}`);
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 -2 ${game.turns.length} 104`);
  add(svg, "path", { d: [0, 50, 100].map((y) => `M0 ${y}H${game.turns.length}`).join(""), class: "level" });
  Object.keys(game.deal).forEach((colour, n) => {
    add(svg, "polygon", { points: [...line(colour, "low"), ...line(colour, "high").reverse()].join(" "), class: colour });
    add(svg, "polyline", { points: line(colour, "value").join(" "), class: colour, "stroke-dasharray": DASHES[n] });
  });
  game.turns.forEach(({ better }, n) => better && add(svg, "path", { d: `M${n + 1} 102v-9`, class: "mistake" }));
  return add(svg, "path", { d: "M0 -2V102", class: "cursor" });
}

// Turn numbers under the curve, at a round step.
function drawScale(parent, turns) {
  const step = [5, 10, 20, 50, 100].find((round) => turns / round <= 8) ?? 100 * Math.ceil(turns / 800);
  parent.replaceChildren();
  for (let turn = step; turn <= turns; turn += step) {
    add(parent, "span", {}, turn === step ? `turn ${turn}` : turn).style.left = `${(100 * turn) / turns}%`;
  }
}

// Fill an element with a viewer, and return a function that takes it away again.
export function mountViewer(element, { grid, cards, goal, rules, games }) {
  const root = add(element, "div", { class: "viewer", role: "group", "aria-label": "Game viewer" });
  const choices = add(root, "div", { class: "games" });
  const stage = add(root, "div", { class: "stage" });
  const [play, side] = [add(stage, "div", { class: "play" }), add(stage, "div", { class: "side" })];
  const board = add(play, "svg", { role: "img", "aria-label": "The board" });
  const controls = add(play, "div", { class: "controls" });
  const button = (text, name, by) => add(controls, "button", { type: "button", "aria-label": name, title: name }, text)
    .addEventListener("click", () => step(by));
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
  const summary = add(root, "p", { class: "summary" });
  add(root, "p", { class: "about" }, `${goal} ${rules}`);
  add(root, "p", { class: "about" }, `${KEY} The keys ←, →, Home and End step through the turns.`);
  const command = add(root, "pre");
  let game, cursor;

  function drawHands(seats, latest, isOver) {
    const arrived = seats.filter(({ square }) => grid[placeOf(square)[1]][placeOf(square)[0]] === "#");
    hands.replaceChildren();
    for (const seat of seats) {
      const hand = add(hands, "div", { class: `hand ${seat.colour}` });
      const name = add(hand, "div");
      add(name, "strong", {}, capital(seat.colour));
      add(name, "span", {}, ` (${seat.player}), ${seat.height} of ${game.complete_at[seat.colour]} pieces `);
      const isWinner = isOver && seat.colour === game.winner;
      const tie = isWinner ? "tied, and wins the lots" : "tied, and loses the lots";
      if (arrived.includes(seat)) add(name, "em", {}, !isOver ? "arrived" : arrived.length > 1 ? tie : "wins");
      for (const card of seat.hand) drawCard(hand, cards[card]).dataset.card = card;
      if (latest?.colour !== seat.colour) continue;
      const card = drawCard(hand, cards[latest.card]);
      card.classList.add("played");
      card.prepend(add(card, "b", {}, latest.to ? "plays" : latest.card === "pass" ? "passes" : "discards"));
    }
  }

  function drawReview(turn, latest) {
    cursor.setAttribute("transform", `translate(${turn})`);
    chances.replaceChildren(`Chance to win, from 0 to 100%${game.turns.some((one) => one.better) ? "; ticks mark mistakes" : ""}. `);
    Object.entries(latest?.chances ?? game.opening).forEach(([colour, { value, low, high }], n) => {
      const entry = add(chances, "span", { class: colour });
      add(add(entry, "svg", { viewBox: "0 0 24 8" }), "polyline", { points: "0,4 24,4", "stroke-dasharray": DASHES[n] });
      entry.append(`${colour} ${points(value)}% (${points(low)} to ${points(high)})`);
    });
    advice.textContent = "";
    if (!latest?.better) return;
    const [{ card, to }, { value, low, high }] = [latest.better, latest.loss];
    const action = to ? `${cards[card].title} to ${to}, the dashed arrow` : card === "pass" ? "to pass" : `to discard ${cards[card].title}`;
    advice.textContent = `Better was ${action}. The move played cost ${points(value)} point${points(value) === "1" ? "" : "s"} (${points(low)} to ${points(high)}) of ${latest.colour}’s chance.`;
  }

  function show(turn) {
    const [{ seats, loose }, latest] = [tableAfter(game, turn), game.turns[turn - 1]];
    const better = latest?.better?.move && { ...latest.better.move, kind: "better" };
    slider.value = turn;
    drawBoard(board, { grid, marks: false, loose, totems: seats, moves: [latest?.move, better].filter(Boolean) });
    drawHands(seats, latest, turn === game.length);
    if (cursor) drawReview(turn, latest);
    told.textContent = turn ? `Turn ${turn} of ${game.length}: ${latest.told}.` : "The deal.";
    if (turn === game.turns.length) told.append(turn < game.length ? " The rest is left out. " : " ", game.ending);
  }

  function step(by) {
    show(Math.min(Math.max(Number(slider.value) + by, 0), game.turns.length));
  }

  function choose(index) {
    game = games[index];
    slider.max = game.turns.length;
    command.textContent = game.command;
    summary.textContent = game.summary;
    cursor = game.opening && drawCurve(curve, game);
    review.hidden = !cursor;
    drawScale(scale, game.turns.length);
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
    step(by);
    // At the first turn Home goes on to the top of the page, and at the last End to its foot.
    if (slider.value !== before) event.preventDefault();
  }

  if (games.length > 1) {
    games.forEach(({ title }, n) => add(choices, "button", { type: "button" }, title).addEventListener("click", () => choose(n)));
  }
  slider.addEventListener("input", () => step(0));
  curve.addEventListener("click", ({ clientX }) => {
    const { left, width } = curve.getBoundingClientRect();
    show(Math.round(((clientX - left) / width) * game.turns.length));
  });
  document.addEventListener("keydown", onKey);
  choose(0);
  return () => {
    document.removeEventListener("keydown", onKey);
    root.remove();
  };
}
