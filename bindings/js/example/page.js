// Draws Ridge, and takes a person's commands for the blue side.

import { distance, Game, HEIGHT, kindOf, OPEN, radiusOf, WIDTH } from "./game.js";
import { play, seat } from "./plug.js";
import { ARCHER, BARRACKS, MINE, RULES, SPEARMAN, WORKER } from "./rules.js";

/** @import { Point } from "fieldcraft" */

const [PERSON, AI, CELL] = [0, 1, 15];
const COLOURS = ["#2563c9", "#c8372d"];
const find = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (find("board"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const settings = new URLSearchParams(location.search);
const [game, opponent] = [new Game(), seat(AI, settings.get("doctrine") ?? "easy")];

/** @type {number[]} */
let selected = [];
/** @type {Point[]} the corners of the box that is being dragged */
let box = [];
let isPlacing = false;

const own = () => [...game.pieces.values()].filter((piece) => piece.side === PERSON);
const pieceAt = (/** @type {Point} */ at) =>
  [...game.pieces.values()].find((it) => distance(it.at, at) <= radiusOf(it) + 0.4);

/** @param {MouseEvent} event @returns {Point} */
function cellOf({ offsetX, offsetY }) {
  const perPixel = WIDTH / canvas.clientWidth;
  return [offsetX * perPixel - 0.5, offsetY * perPixel - 0.5];
}

canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
  if (event.button !== 0) return;
  const builder =
    own().find((it) => it.kind === WORKER && selected.includes(it.id)) ?? own().find((it) => it.kind === WORKER);
  if (isPlacing && builder) game.command(builder.id, { type: "make", kind: BARRACKS, at: cellOf(event) });
  else box = [cellOf(event), cellOf(event)];
  isPlacing = false;
};
canvas.onpointermove = (/** @type {PointerEvent} */ event) => void (box.length && (box[1] = cellOf(event)));
canvas.onpointerup = () => {
  const isBoxed = (/** @type {Point} */ at) =>
    [0, 1].every(
      (axis) => Math.abs(2 * at[axis] - box[0][axis] - box[1][axis]) <= Math.abs(box[0][axis] - box[1][axis]) + 1.5,
    );
  if (box.length)
    selected = own()
      .filter((it) => kindOf(it).speed && isBoxed(it.at))
      .map((it) => it.id);
  box = [];
};
canvas.oncontextmenu = (/** @type {MouseEvent} */ event) => {
  event.preventDefault();
  const [at, target] = [cellOf(event), pieceAt(cellOf(event))];
  for (const [index, id] of selected.entries()) {
    if (target && target.side !== PERSON)
      game.command(id, { type: target.kind === MINE ? "mine" : "attack", target: target.id });
    else game.command(id, { type: "move", to: [at[0] + (index % 4), at[1] + Math.floor(index / 4)], fights: true });
  }
};

for (const kind of [WORKER, BARRACKS, SPEARMAN, ARCHER]) {
  const { name, cost, made_by } = kindOf({ kind });
  const button = find("make").appendChild(document.createElement("button"));
  button.textContent = `${name} (${cost})`;
  button.onclick = () => {
    const maker = own().find((it) => made_by.includes(it.kind) && !it.command);
    isPlacing = kind === BARRACKS;
    if (maker && !isPlacing) game.command(maker.id, { type: "make", kind });
  };
}
find("why").onclick = () => void (find("reasons").textContent = opponent.explain({ tick: game.tick - 1, player: AI }));
find("replay").onclick = () => {
  const href = URL.createObjectURL(new Blob([opponent.replay(game.winner)]));
  Object.assign(document.createElement("a"), { href, download: "ridge.replay" }).click();
};

function draw() {
  pen.setTransform(CELL, 0, 0, CELL, CELL / 2, CELL / 2);
  OPEN.forEach((isOpen, at) => {
    pen.fillStyle = isOpen ? "#dfe6c8" : "#6f675c";
    pen.fillRect((at % WIDTH) - 0.5, Math.floor(at / WIDTH) - 0.5, 1, 1);
  });
  [pen.lineWidth, pen.strokeStyle, pen.font, pen.textAlign] = [0.12, "#111", "bold 0.7px sans-serif", "center"];
  for (const piece of game.pieces.values()) {
    const [[x, y], radius, { speed, name, hit_points }] = [piece.at, radiusOf(piece) + 0.1, kindOf(piece)];
    pen.fillStyle = piece.side === null ? "#b8860b" : COLOURS[piece.side];
    pen.beginPath();
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, speed ? radius : 0.2);
    pen.fill();
    if (selected.includes(piece.id)) pen.stroke();
    if (piece.health < hit_points)
      pen.fillRect(x - radius, y - radius - 0.3, (2 * radius * piece.health) / hit_points, 0.2);
    if (piece.command?.type === "make")
      pen.fillRect(x - radius, y + radius + 0.1, (2 * radius * piece.worked) / kindOf(piece.command).build_time, 0.2);
    pen.fillStyle = "#fff";
    pen.fillText(speed ? name[0] : name, x, y + 0.25);
  }
  pen.beginPath();
  for (const [from, to] of game.shots) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  if (box.length) pen.rect(...box[0], box[1][0] - box[0][0], box[1][1] - box[0][1]);
  pen.stroke();
  const news =
    game.winner === null ? (isPlacing ? "Click where it is to stand." : "") : ["You win.", "The AI wins."][game.winner];
  find("status").textContent = `${game.gold[PERSON]} gold. ${news}`;
  requestAnimationFrame(draw);
}

[canvas.width, canvas.height] = [WIDTH * CELL, HEIGHT * CELL];
setInterval(() => {
  for (let ticks = Number(settings.get("speed") ?? 1); ticks > 0 && game.winner === null; ticks--) {
    play(opponent, game, AI);
    game.step();
  }
}, 1000 / RULES.ticks_per_second);
draw();
