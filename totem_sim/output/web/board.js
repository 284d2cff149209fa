// TOTEM's board and cards as SVG, styled by board.css. Squares are named as in "c3".

const SVG = "http://www.w3.org/2000/svg";
const COLOURS = { r: "red", g: "green", b: "blue", y: "yellow" };

// Text only ever goes in through textContent, so nothing in the data can become markup.
export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? SVG : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

export const placeOf = (square) => [square.charCodeAt(0) - 97, Number(square.slice(1)) - 1];
export const squareAt = (x, y) => String.fromCharCode(97 + x) + (y + 1);

const initial = (colour) => colour[0].toUpperCase();
const label = (parent, x, y, text, size, kind = "") =>
  add(parent, "text", { x, y, dy: "0.35em", "font-size": size, class: kind }, text);
const box = (x, y, side, rx) => ({ x: x - side / 2, y: y - side / 2, width: side, height: side, rx });

// Draw a whole board into an <svg>, in place of what it held. Only `grid` is needed.
//   grid        a board's rows, as in its file but without spaces
//   marks       false leaves out starts and marks; a list of colours shows only theirs
//   loose       {square: [colour, "head" or "foot"]}
//   totems      [{colour, square, height, safe}]; several may share a square, and a safe one has a shield
//   moves       [{squares, jumps, kind}]; kind "better" is dashed, and "hit red" is red's being moved
//   highlights  {square: kind}: "target", "chosen" or "problem"
//   heat        {square: 0 to 1}
//   labels      {square: a few characters}
// Every square, holes too, is a `rect.cell[data-square]`, and only these take the pointer.
export function drawBoard(svg, scene) {
  const { grid, loose = {}, totems = [], moves = [], highlights = {}, heat = {}, labels = {} } = scene;
  svg.replaceChildren();
  svg.classList.add("totem-board");
  svg.setAttribute("viewBox", `-1.05 -1.05 ${grid[0].length + 0.6} ${grid.length + 0.6}`);
  drawGround(svg, grid);
  const over = add(svg, "g", { class: "over" });
  for (const [square, share] of Object.entries(heat)) {
    add(over, "rect", { ...box(...placeOf(square), 0.94, 0.08), class: "heat", "fill-opacity": 0.8 * share });
  }
  drawMarks(over, grid, scene.marks ?? true, (square) => square in loose || square in labels);
  for (const [square, [colour, kind]] of Object.entries(loose)) drawPiece(over, square, colour, kind);
  for (const [square, kind] of Object.entries(highlights)) {
    add(over, "rect", { ...box(...placeOf(square), 0.9, 0.12), class: `highlight ${kind}` });
  }
  const middle = [(grid[0].length - 1) / 2, (grid.length - 1) / 2];
  for (const move of moves.filter(({ kind }) => !kind)) drawMove(over, move, middle);
  for (const totem of totems) drawTotem(over, totem, totems.filter((other) => other.square === totem.square));
  // These start or end where a totem now stands, which would hide them.
  for (const move of moves.filter(({ kind }) => kind)) drawMove(over, move, middle);
  for (const [square, text] of Object.entries(labels)) label(over, ...placeOf(square), text, 0.34, "label");
}

function drawGround(svg, grid) {
  const ground = add(svg, "g");
  grid.forEach((row, y) => {
    label(ground, -0.8, y, y + 1, 0.34, "axis");
    [...row].forEach((cell, x) => {
      if (y === 0) label(ground, x, -0.8, squareAt(x, 0)[0], 0.34, "axis");
      const kind = { x: "hole", "#": "centre" }[cell] ?? ((x + y) % 2 ? "odd" : "even");
      add(ground, "rect", { ...box(x, y, 0.94, 0.08), class: `cell ${kind}`, "data-square": squareAt(x, y) });
      if (cell === "x") add(ground, "path", { d: `M${x - 0.3} ${y - 0.3}l.6 .6m0-.6l-.6 .6`, class: "hatch" });
      if (cell === "#") add(ground, "path", { d: `M${x} ${y - 0.2}l.2 .2l-.2 .2l-.2-.2z`, class: "goal" });
    });
  });
}

function drawMarks(parent, grid, shown, isCovered) {
  grid.forEach((row, y) => [...row].forEach((cell, x) => {
    const colour = COLOURS[cell.toLowerCase()];
    if (!colour || !(shown === true || shown.includes?.(colour))) return;
    const isStart = cell !== cell.toLowerCase();
    const group = add(parent, "g", { class: `${isStart ? "start" : "mark"} ${colour}` });
    add(group, "rect", box(x, y, isStart ? 0.86 : 0.94, 0.08));
    if (!isCovered(squareAt(x, y))) label(group, x, y, cell, isStart ? 0.52 : 0.4);
  }));
}

function drawPiece(parent, square, colour, kind) {
  const [x, y] = placeOf(square);
  const group = add(parent, "g", { class: `piece ${kind} ${colour}`, "data-at": square });
  if (kind === "head") add(group, "circle", { cx: x, cy: y, r: 0.32 });
  else add(group, "path", { d: `M${x} ${y - 0.35}l0.37 0.67h-0.74z` });
  label(group, x, y + (kind === "head" ? 0 : 0.1), initial(colour), 0.32);
}

// Totems that arrived on one centre square stand side by side in it.
function drawTotem(parent, totem, sharing) {
  const [x, y] = placeOf(totem.square);
  const [dx, dy] = [[-1, -1], [1, 1], [1, -1], [-1, 1]][sharing.indexOf(totem)];
  const place = sharing.length > 1 ? `${x + dx * 0.26} ${y + dy * 0.26}) scale(0.6` : `${x} ${y}`;
  const attributes = { class: `totem ${totem.colour}`, "data-at": totem.square, transform: `translate(${place})` };
  const group = add(parent, "g", attributes);
  add(group, "rect", box(0, 0, 0.86, 0.16));
  label(group, 0, 0, initial(totem.colour) + (totem.height ?? ""), 0.46);
  if (!totem.safe) return;
  add(group, "path", { d: "M.36-.56l.19 .07v.14q0 .16-.19 .24q-.19-.08-.19-.24v-.14z", class: "shield" });
}

// A walk follows its squares. A jump is an arc, bent towards the middle so that it stays on the board.
function drawMove(parent, { squares, jumps, kind = "" }, [middleX, middleY]) {
  const points = squares.map(placeOf);
  const [[x0, y0], [x, y]] = [points[0], points.at(-1)];
  const length = Math.hypot(x - x0, y - y0);
  const bend = ((middleX - x0) * (y - y0) < (middleY - y0) * (x - x0) ? -1 : 1) * Math.max(0.35, 1.4 / length ** 2);
  const [fromX, fromY] = jumps ? [(x0 + x) / 2 + (y - y0) * bend, (y0 + y) / 2 - (x - x0) * bend] : points.at(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const gap = kind === "better" ? 0.15 : 0.4; // between its tip and the middle of its square
  const short = (by) => `${x - Math.cos(angle) * by} ${y - Math.sin(angle) * by}`;
  const way = jumps ? `Q${fromX} ${fromY} ` : points.slice(1, -1).map((point) => `L${point.join(" ")}`).join("") + "L";
  const attributes = { class: `move ${kind} ${jumps ? "jump" : ""}`, "data-route": squares.join(" ") };
  const group = add(parent, "g", attributes);
  if (kind === "better") {
    // It rings its square and runs a little aside, as it often shares its way with the move played.
    add(parent, "rect", { ...box(x, y, 0.96, 0.14), class: "highlight" });
    const aside = 0.2 / length;
    group.setAttribute("transform", `translate(${(y0 - y) * aside} ${(x - x0) * aside})`);
  }
  const heading = jumps ? Math.atan2(fromY - y0, fromX - x0) : Math.atan2(points[1][1] - y0, points[1][0] - x0);
  const [startX, startY] = kind && jumps ? [x0 + Math.cos(heading) * 0.35, y0 + Math.sin(heading) * 0.35] : [x0, y0];
  for (const part of ["halo", "line"]) add(group, "path", { d: `M${startX} ${startY}${way}${short(gap + 0.22)}`, class: part });
  add(group, "circle", { cx: startX, cy: startY, r: 0.11 });
  const transform = `translate(${short(gap)}) rotate(${(angle * 180) / Math.PI})`;
  add(group, "path", { d: "M0 0l-.32 .18v-.36z", class: "tip", transform });
}

// Add a picture of a card, one of `cards_data`'s, to an HTML element, and return it.
// A dot is a square that it walks to, a ring one that it jumps to, and an arrow means "and so on".
export function drawCard(parent, { title, routes, ends, longest, effect }) {
  const card = add(parent, "span", { class: "totem-card" });
  const far = ([down, across]) => Math.max(Math.abs(down), Math.abs(across));
  const way = ([down, across]) => (down && across && Math.abs(down) !== Math.abs(across) ? "" : `${Math.sign(down)},${Math.sign(across)}`);
  const isEndless = (end) => way(end) && ends.filter((other) => way(other) === way(end) && far(other) > 1).length === longest - 1;
  const span = Math.max(2, ...ends.map((end) => (isEndless(end) ? 3 : far(end))));
  const svg = add(card, "svg", { viewBox: `${-span - 0.6} ${-span - 0.6} ${2 * span + 1.2} ${2 * span + 1.2}`, "aria-hidden": true });
  for (let line = -span - 0.5; line <= span + 0.5; line++) {
    add(svg, "path", { d: `M${line} ${-span - 0.5}V${span + 0.5}M${-span - 0.5} ${line}H${span + 0.5}`, class: "lattice" });
  }
  const shown = new Map(ends.filter((end) => far(end) <= span).map((end) => [`${end[0]},${end[1]}`, end]));
  const drawn = new Set();
  for (const route of routes) {
    const end = shown.get(String(route.at(-1)));
    if (!end || drawn.has(end)) continue; // one route to each square keeps an L readable
    drawn.add(end);
    const [down, across, jumps] = end;
    if (!jumps) add(svg, "path", { d: `M0 0${route.map(([y, x]) => `L${x} ${y}`).join("")}`, class: "way" });
    if (isEndless(end) && far(end) === span) {
      const transform = `translate(${across} ${down}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
      add(svg, "path", { d: "M.5 0l-.9 .5v-1z", class: "end", transform });
    } else add(svg, "circle", { cx: across, cy: down, r: 0.3, class: jumps ? "end jump" : "end" });
  }
  add(svg, "rect", { ...box(0, 0, 0.8, 0.15), class: "here" });
  add(card, "span", {}, title);
  if (effect) add(card, "span", { class: "effect" }, effect);
  return card;
}
