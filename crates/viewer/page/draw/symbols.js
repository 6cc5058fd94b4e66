// The staff map's symbols. Each has its own shape, and adds itself to the legend.

import { ENEMY, INK, PAPER, faded, pale } from "./palette.js";
import { SAMPLE_LINE } from "./pen.js";

export const RING = "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0";
export const TRIANGLE = "M0-5L5 4H-5Z";
const FRIENDLY = "M-15-10H15V10H-15Z";
const HOSTILE = "M0-15L15 0L0 15L-15 0Z";
const TARGET = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0M0-13V-4M0 4V13M-13 0H-4M4 0H13";
const FLAG = "M0 0V-20L14-15L0-10";
/** How near a press must be to a symbol, in pixels. */
export const GRASP = 17;

/** @param {Pen} pen @param {Point} at @param {string} inside @param {string} colour */
export function drawFriend(pen, at, inside, colour, isSelected = false) {
  if (isSelected) pen.symbol(at, FRIENDLY, { stroke: "#f0c419", width: 9 });
  pen.symbol(at, FRIENDLY, { fill: isSelected ? colour : pale(colour), stroke: colour, width: 2 });
  pen.write(pen.view.toScreen(at), inside, isSelected ? PAPER : INK, 12);
  pen.reserve(at, 13);
  pen.key("Our group and its strength", (sample) =>
    sample.symbol([0, 0], FRIENDLY, { fill: pale(colour), stroke: colour }, 0.65),
  );
}

/** @param {Pen} pen @param {Point} at */
export function drawEnemy(pen, at, inside = "") {
  const style = { fill: pale(ENEMY), stroke: ENEMY, width: 2 };
  pen.symbol(at, HOSTILE, { ...style, cased: true }, inside ? 1.1 : 0.75);
  pen.write(pen.view.toScreen(at), inside, INK, 12);
  pen.reserve(at, 13);
  pen.key("Enemy", (sample) => sample.symbol([0, 0], HOSTILE, style, 0.55));
}

/** @param {Pen} pen @param {Point} at */
export function drawObjective(pen, at, colour = INK) {
  pen.symbol(at, TARGET, { stroke: colour, width: 2, cased: true });
  pen.reserve(at, 11);
  pen.key("Objective", (sample) => sample.symbol([0, 0], TARGET, { stroke: INK }, 0.65));
}

/** @param {Pen} pen @param {Point} at */
export function drawStart(pen, at) {
  const style = { fill: INK, stroke: INK, width: 2 };
  pen.symbol(at, FLAG, { ...style, cased: true });
  pen.symbol(at, RING, style, 0.4);
  pen.reserve(at, 8);
  pen.key("Start", (sample) => sample.symbol([-4, 8], FLAG, style, 0.75));
}

/** A broad arrow. @param {Pen} pen @param {Point[]} points @param {string} colour @param {string} name in the legend */
export function drawAxis(pen, points, colour, name) {
  pen.line(points, { stroke: faded(colour, 0.18), width: 14 });
  pen.arrow(points, { stroke: colour, width: 3.5 });
  pen.key(name, (sample) => sample.arrow(SAMPLE_LINE, { stroke: colour, width: 2.5 }));
}

/** A disc that ties a place on the map to an entry of a list. @param {Pen} pen @param {Point} at @param {string} inside @param {string} colour */
export function drawBadge(pen, at, inside, colour) {
  pen.symbol(at, RING, { fill: colour, cased: true }, 1.7);
  pen.write(pen.view.toScreen(at), inside, "#fff", 12);
  pen.reserve(at, 11);
}

/** Draws a line and names it in the legend. @param {Pen} pen @param {string} name @param {Point[]} points @param {import("./pen.js").Style} style */
export function drawKeyed(pen, name, points, style) {
  pen.line(points, style);
  pen.key(name, (sample) => sample.line(SAMPLE_LINE, style));
}
