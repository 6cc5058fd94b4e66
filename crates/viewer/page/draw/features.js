// Draws what the analysis and the briefing found.

import { along, between, distance, distanceToLine, extent } from "../geometry.js";
import { placeName } from "../words.js";
import { keyArea } from "./backdrop.js";
import { CHOKEPOINT, ENEMY, FRIEND, GREY, INK, PAPER, PURPLE, SKY, faded, series } from "./palette.js";
import { RING, TRIANGLE, drawAxis, drawBadge, drawKeyed } from "./symbols.js";

/** A place narrower than this many pixels goes unnamed until the map is zoomed. */
const LEAST_NAMED_PIXELS = 22;
/** Chokepoints in the background go unnumbered below this many pixels a cell. */
const LEAST_NUMBERED_SCALE = 2;

/** From wall face to wall face. @param {Chokepoint} chokepoint */
export function gapOf({ ends: [one, other] }) {
  const share = 0.5 / (distance(one, other) || 1);
  return [between(one, other, share), between(other, one, share)];
}

/** @param {Pen} pen @param {Analysis} analysis */
export function drawChokepoints(pen, analysis, isFaint = false) {
  const style = isFaint ? { stroke: GREY, width: 2, dash: [0.1, 4] } : { stroke: CHOKEPOINT, width: 3, cased: true };
  for (const chokepoint of analysis.chokepoints) {
    drawKeyed(pen, isFaint ? "Chokepoint " : "Chokepoint", gapOf(chokepoint), style);
    if (isFaint && pen.view.scale < LEAST_NUMBERED_SCALE) continue;
    pen.label(chokepoint.centre, String(chokepoint.id), { colour: style.stroke, minor: true, gap: 4 });
  }
}

/** @param {Pen} pen @param {Analysis} analysis */
export function drawPlaces(pen, { places, skeleton }) {
  for (const hull of skeleton?.hulls ?? [])
    drawKeyed(pen, "Convex hull", [...hull, hull[0]], { stroke: PURPLE, dash: [6, 5] });
  for (const edge of skeleton?.edges ?? []) drawKeyed(pen, "Voronoi edge", edge.points, { stroke: FRIEND });
  for (const node of skeleton?.nodes ?? []) pen.symbol(node, RING, { fill: PAPER, stroke: FRIEND }, 0.6);
  for (const place of places) {
    const hasRoom = Math.sqrt(place.area) * pen.view.scale >= LEAST_NAMED_PIXELS;
    if (hasRoom && !place.scrap)
      pen.label(place.centre, placeName(place), { minor: true, size: place.kind === "region" ? 13 : 11 });
  }
}

/** Resources, blockers and base sites. @param {Pen} pen @param {Terrain} terrain */
export function drawObjects(pen, { objects, analysis }) {
  /** @type {(name: string, rect: number[], style: import("./pen.js").Style) => void} */
  const draw = (name, rect, style) => {
    const [middle, size] = extent(rect);
    pen.rectangle(middle, size, style);
    keyArea(pen, name, style);
  };
  for (const { kind, rect } of objects) {
    if (kind === "resource") draw("Resource", rect, { fill: SKY, stroke: INK, width: 0.7 });
    if (kind === "blocker") draw("Removable blocker", rect, { fill: faded(PURPLE, 0.5), stroke: PURPLE, dash: [2, 3] });
  }
  for (const base of analysis.bases.filter(({ resources }) => resources.length > 0))
    draw("Base site", base.footprint, { fill: faded(FRIEND, 0.25), stroke: FRIEND, width: 2 });
}

/** @param {Pen} pen @param {Avenue[]} avenues */
export function drawAvenues(pen, avenues) {
  avenues.forEach((avenue, index) => drawAxis(pen, avenue.points, series(index), "Avenue of approach"));
  avenues.forEach((avenue, index) => drawBadge(pen, loneliestPoint(avenue, avenues), String(index), series(index)));
}

/** Where `avenue` is farthest from the others, so that its number is nobody else's. @param {Avenue} avenue @param {Avenue[]} avenues */
function loneliestPoint(avenue, avenues) {
  const others = avenues.filter((other) => other !== avenue);
  const room = (/** @type {Point} */ at) => Math.min(...others.map((other) => distanceToLine(at, other.points)));
  const spots = [0.4, 0.3, 0.6, 0.7, 0.2, 0.8].map((share) => along(avenue.points, share));
  return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
}

/** @param {Pen} pen @param {Ambush[]} ambushes */
export function drawAmbushes(pen, ambushes) {
  const style = { fill: ENEMY, stroke: PAPER, width: 1 };
  for (const { centre, posts } of ambushes) {
    for (const post of posts) pen.line([post, centre], { stroke: faded(ENEMY, 0.3), width: 1 });
    for (const post of posts) pen.symbol(post, TRIANGLE, style, Math.min(1.1, 0.4 + pen.view.scale / 10));
    pen.key("Ambush post", (sample) => sample.symbol([0, 0], TRIANGLE, style));
  }
}
