// Draws the units of a battle or a replay. The first side is round, and the others are angular.

import { capitalised, spaced } from "../words.js";
import { GREEN, GREY, INK, ORANGE, PAPER, PURPLE, SKY, faded, pale, sideColour } from "./palette.js";
import { RING, drawKeyed } from "./symbols.js";

/** One pixel in radius. */
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M0-1.3L1.3 0L0 1.3L-1.3 0Z",
  "M0-1.3L1.2 1H-1.2Z",
  "M-1-1H1V1H-1Z",
];
const CRYSTAL = "M-1 0L-.5-.9H.5L1 0L.5.9H-.5Z";
/** By resource, where there are several. */
const DEPOSIT_COLOURS = [PURPLE, GREEN, GREY, ORANGE, SKY];
const MOST_DEPOSITS_NAMED = 8;
const LEAST_RADIUS = 2.8;
const LEAST_LETTERED = 12;

/** In cells. @param {Kind} kind */
export const radiusOf = ({ footprint: { circle, rectangle } }) =>
  circle?.radius ?? Math.min(rectangle?.width ?? 1, rectangle?.height ?? 1) / 2;

/** @param {Kind} kind @param {Kind[]} kinds */
export function depositColour({ deposit }, kinds) {
  const hasSeveral = kinds.some((kind) => kind.deposit?.resource);
  return hasSeveral ? DEPOSIT_COLOURS[(deposit?.resource ?? 0) % DEPOSIT_COLOURS.length] : SKY;
}

/** @param {Pen} pen @param {Unit[]} units @param {Kind[]} kinds @param {string[]} sides */
export function drawUnits(pen, units, kinds, sides) {
  sides.forEach((name, side) =>
    pen.key(name, (sample) => sample.symbol([0, 0], shapeOf(side), { fill: sideColour(side) }, 5)),
  );
  // Where soldiers gather too, the frailest gatherer is the worker.
  const frailest = Math.min(...kinds.filter((kind) => kind.gathering).map((kind) => kind.hit_points));
  const isWorker = (/** @type {Kind} */ kind) => kind.gathering !== null && kind.hit_points === frailest;
  if (units.some((unit) => isWorker(kinds[unit.kind])))
    pen.key("Worker (hollow)", (sample) => sample.symbol([0, 0], RING, { fill: PAPER, stroke: INK }, 0.7));
  const deposits = kinds.filter((kind) => kind.deposit);
  const styles = new Map(deposits.map((kind) => [kind, { fill: depositColour(kind, kinds), stroke: INK, width: 0.7 }]));
  for (const unit of units) {
    const kind = kinds[unit.kind];
    const radius = Math.max(LEAST_RADIUS, 0.9 * radiusOf(kind) * pen.view.scale);
    if (unit.owner === null) {
      const [style, name] = [styles.get(kind), deposits.length > MOST_DEPOSITS_NAMED ? "resource" : kind.name];
      if (!style) drawNeutral(pen, unit, kind, 0.7 * radius);
      else {
        pen.symbol(unit.position, CRYSTAL, style, radius);
        pen.key(capitalised(spaced(name)), (sample) => sample.symbol([0, 0], CRYSTAL, style, 6));
      }
    } else {
      drawOwned(pen, unit, kinds, unit.owner, radius, isWorker(kind));
    }
  }
}

/** @param {Pen} pen @param {Unit} unit @param {Kind} kind @param {number} radius in pixels */
function drawNeutral(pen, { position }, kind, radius) {
  const style = { fill: faded(GREY, 0.35) };
  pen.symbol(position, SHAPES[0], style, radius);
  pen.key(`Neutral ${spaced(kind.name)}`, (sample) => sample.symbol([0, 0], SHAPES[0], style, 3));
}

/** @param {Kind} kind */
const initialsOf = ({ name }) =>
  spaced(name)
    .split(" ")
    .map((word) => word.charAt(0).toUpperCase())
    .join("");

/** @type {WeakMap<Kind, string>} */
const knownLetters = new WeakMap();

/** @param {Kind} kind @param {Kind[]} kinds */
function lettersOf(kind, kinds) {
  const initials = initialsOf(kind);
  const isShared = kinds.some((other) => other !== kind && other.speed > 0 && initialsOf(other) === initials);
  return (kind.speed === 0 || isShared) && initials.length === 1 ? initials + kind.name.charAt(1) : initials;
}

/** @param {number} side */
const shapeOf = (side) => SHAPES[side % SHAPES.length];

/** @param {Pen} pen @param {Unit} unit @param {Kind[]} kinds @param {number} side @param {number} radius in pixels @param {boolean} isHollow */
function drawOwned(pen, { kind: id, position, unfinished, hit_points: hitPoints }, kinds, side, radius, isHollow) {
  const [kind, colour, { scale }] = [kinds[id], sideColour(side), pen.view];
  const isBuilding = kind.speed === 0;
  if (isBuilding) {
    const { width = (2 * radius) / scale, height = width } = kind.footprint.rectangle ?? {};
    pen.rectangle(position, [width, height], {
      fill: unfinished ? PAPER : pale(colour),
      stroke: colour,
      dash: unfinished ? [3, 3] : [],
    });
    pen.symbol([position[0] - width / 2, position[1] - height / 2], shapeOf(side), { fill: colour }, 3);
  } else {
    const style = isHollow ? { fill: PAPER, stroke: colour } : { fill: colour, stroke: PAPER, width: 0.7 };
    pen.symbol(position, shapeOf(side), style, radius);
  }
  if (2 * radius >= LEAST_LETTERED) {
    const letters = knownLetters.get(kind) ?? lettersOf(kind, kinds);
    knownLetters.set(kind, letters);
    pen.write(
      pen.view.toScreen(position),
      letters,
      isBuilding || isHollow ? INK : "#fff",
      Math.min(15, Math.max(9, radius)),
    );
  }
  if (hitPoints < kind.hit_points) {
    const bar = (/** @type {number} */ share) => `M${-radius} ${-radius - 3}h${2 * radius * share}`;
    pen.symbol(position, bar(1), { stroke: PAPER, width: 2 });
    pen.symbol(position, bar(hitPoints / kind.hit_points), { stroke: INK, width: 2 });
  }
}

/** @param {Pen} pen @param {Point[][]} shots */
export function drawShots(pen, shots) {
  const style = { stroke: faded(INK, 0.55), width: 0.8 };
  drawKeyed(pen, "Shot", [], style);
  for (const shot of shots) pen.line(shot, style);
}
