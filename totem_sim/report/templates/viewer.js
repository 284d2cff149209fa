"use strict";
(() => {
  const PAINT = { red: "#D55E00", green: "#009E73", blue: "#0072B2", yellow: "#E69F00" };
  const INK = { red: "#fff", green: "#fff", blue: "#fff", yellow: "#222" };
  const byId = (id) => document.getElementById(id);
  const { grid, games } = JSON.parse(byId("viewer-data").textContent);
  const [board, slider] = [byId("board"), byId("slider")];
  let game;

  // Text only ever goes in through textContent, so nothing in the data can become markup.
  function add(parent, tag, attributes = {}, text = "") {
    const element = document.createElementNS(parent.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  const placeOf = (square) => [square.charCodeAt(0) - 97, Number(square.slice(1)) - 1];
  const label = (parent, x, y, text, fill, size) =>
    add(parent, "text", { x, y, fill, "font-size": size, "text-anchor": "middle", dy: "0.35em" }, text);

  function sceneAfter(turns) {
    const seats = {};
    const loose = new Map();
    for (const [colour, dealt] of Object.entries(game.setup)) {
      seats[colour] = { player: dealt.player, square: dealt.totem, height: 1, hand: [...dealt.hand] };
      for (const square of dealt.heads) loose.set(square, { colour, isHead: true });
      for (const square of dealt.feet) loose.set(square, { colour, isHead: false });
    }
    let latest = null;
    for (const turn of game.turns.slice(0, turns)) {
      const seat = seats[turn.colour];
      latest = { ...turn, from: seat.square };
      seat.hand.splice(seat.hand.indexOf(turn.card), 1);
      if (turn.drew) seat.hand.push(turn.drew);
      if (turn.to) seat.square = turn.to;
      if (loose.delete(turn.to)) seat.height += 1;
    }
    return { seats, loose, latest };
  }

  function drawGround() {
    const [rows, columns] = [grid.length, grid[0].length];
    board.setAttribute("viewBox", `-1.1 -1.1 ${columns + 0.7} ${rows + 0.7}`);
    const tip = { id: "tip", viewBox: "0 0 4 4", refX: 3, refY: 2, markerWidth: 4, markerHeight: 4, orient: "auto" };
    add(add(board, "marker", tip), "path", { d: "M0 0L4 2L0 4z", fill: "#222" });
    grid.forEach((row, y) => {
      label(board, -0.8, y, y + 1, "#666", 0.34);
      [...row].forEach((cell, x) => {
        if (y === 0) label(board, x, -0.8, String.fromCharCode(97 + x), "#666", 0.34);
        const fill = { x: "none", "#": "#666" }[cell] ?? "#f1efe9";
        add(board, "rect", { x: x - 0.48, y: y - 0.48, width: 0.96, height: 0.96, fill });
      });
    });
    return add(board, "g");
  }

  function drawPieces({ seats, loose, latest }) {
    pieces.replaceChildren();
    for (const [square, { colour, isHead }] of loose) {
      const [x, y] = placeOf(square);
      const paint = { fill: "#fff", stroke: PAINT[colour], "stroke-width": 0.08 };
      if (isHead) add(pieces, "circle", { cx: x, cy: y, r: 0.32, ...paint });
      else add(pieces, "path", { d: `M${x} ${y - 0.36}l0.38 0.7h-0.76z`, ...paint });
      label(pieces, x, y + (isHead ? 0 : 0.1), colour[0].toUpperCase(), "#222", 0.32);
    }
    for (const [colour, { square, height }] of Object.entries(seats)) {
      const [x, y] = placeOf(square);
      const shape = { x: x - 0.42, y: y - 0.42, width: 0.84, height: 0.84, rx: 0.12 };
      add(pieces, "rect", { ...shape, fill: PAINT[colour], class: "totem", "data-square": square });
      label(pieces, x, y, colour[0].toUpperCase() + height, INK[colour], 0.44).setAttribute("font-weight", 700);
    }
    if (latest?.to) {
      const [[x1, y1], [x, y]] = [placeOf(latest.from), placeOf(latest.to)];
      const short = 0.45 / Math.hypot(x - x1, y - y1);
      const end = { x2: x - (x - x1) * short, y2: y - (y - y1) * short };
      add(pieces, "line", { x1, y1, ...end, stroke: "#222", "stroke-width": 0.06, "marker-end": "url(#tip)" });
    }
  }

  function drawHands({ seats, latest }) {
    const hands = byId("hands");
    hands.replaceChildren();
    for (const [colour, { player, height, hand }] of Object.entries(seats)) {
      const box = add(hands, "div", { class: "hand", style: `border-color: ${PAINT[colour]}` });
      add(box, "div", {}, `${colour} (${player}): ${height} of 8 pieces`);
      for (const card of hand) add(box, "span", { class: "card" }, card);
      if (latest?.colour === colour) add(box, "span", { class: "card played" }, `played ${latest.card}`);
    }
  }

  function show(turn) {
    slider.value = turn;
    turn = Number(slider.value);
    const scene = sceneAfter(turn);
    drawPieces(scene);
    drawHands(scene);
    let told = turn ? `Turn ${turn} of ${game.length}: ${game.told[turn - 1]}.` : "The deal.";
    if (turn === game.turns.length) told += `${turn < game.length ? " The rest is left out." : ""} ${game.ending}`;
    byId("told").textContent = told;
  }

  function choose(index) {
    game = games[index];
    slider.max = game.turns.length;
    byId("command").textContent = game.command;
    [...byId("games").children].forEach((button, n) => button.setAttribute("aria-pressed", n === index));
    show(0);
  }

  const pieces = drawGround();
  const step = (by) => show(Number(slider.value) + by);
  if (games.length > 1) {
    games.forEach(({ title }, index) =>
      add(byId("games"), "button", { type: "button" }, title).addEventListener("click", () => choose(index)));
  }
  slider.addEventListener("input", () => step(0));
  byId("back").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -game.length, End: game.length }[event.key];
    const { top, bottom } = board.getBoundingClientRect();
    // Home and End scroll a long page, so they are taken only once the viewer has the focus.
    const isOurs = byId("viewer").contains(event.target) || (Math.abs(by) === 1 && bottom > 0 && top < innerHeight);
    if (!by || !isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step(by);
  });
  choose(0);
})();
