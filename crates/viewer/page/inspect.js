// Says what is at a point of the map.

import { element, facts, text } from "./dom.js";
import { gapOf } from "./draw/features.js";
import { distance, distanceToLine, extent, nearest } from "./geometry.js";
import { capitalised, counted, placeName, position } from "./words.js";

const REACH_PIXELS = 8;
const GOING = ["unrestricted", "restricted", "severely restricted", "severely restricted"];

/** @typedef {{terrain: Terrain, land: Land, study: Study, planes: Record<string, Uint8Array | undefined>}} Shown */

/** @param {string} title @param {HTMLElement} body */
const titled = (title, body) => [element("h3", {}, title), body];

/** @param {Shown} shown @param {Point} at @param {number} pixel the cells to a screen pixel */
export function describe(shown, at, pixel) {
  return (
    describeMark(shown, at, REACH_PIXELS * pixel) ?? describeObject(shown.terrain, at) ?? describeGround(shown, at)
  );
}

/** @param {Analysis} analysis @param {number[]} ids */
const namesOf = (analysis, ids) =>
  ids.flatMap((id) => analysis.places.filter((place) => place.id === id)).map(placeName);

/** @param {Shown} shown @param {Point} at @param {number} reach */
function describeMark({ terrain: { analysis }, study: { avenues = [], ambushes = [] } }, at, reach) {
  const chokepoint = nearest(analysis.chokepoints, (each) => distanceToLine(at, gapOf(each)), reach);
  if (chokepoint) {
    const { id, width, centre, places, high_ground: high } = chokepoint;
    return titled(
      `Chokepoint ${id}`,
      facts([
        ["Width", `${width.toFixed(1)} cells`],
        ["Centre", position(centre)],
        ["Joins", namesOf(analysis, places).join(" and ")],
        ["High ground", high !== null && namesOf(analysis, [high])[0]],
      ]),
    );
  }
  const ambush = nearest(ambushes, ({ posts }) => Math.min(...posts.map((post) => distance(post, at))), reach);
  if (ambush) return titled(`Ambush at chokepoint ${ambush.chokepoint}`, text(ambush.reason));
  const avenue = nearest(avenues, ({ points }) => distanceToLine(at, points), reach);
  return avenue && titled(`Avenue ${avenues.indexOf(avenue)}`, text(avenue.reason));
}

/** @param {Terrain} terrain @param {Point} at */
function describeObject({ objects, analysis }, at) {
  const covers = (/** @type {number[]} */ rect) => {
    const [middle, size] = extent(rect);
    return at.every((value, axis) => Math.abs(value - middle[axis]) <= size[axis] / 2);
  };
  const base = analysis.bases.find(({ footprint, resources }) => resources.length > 0 && covers(footprint));
  if (base)
    return titled(
      "Base site",
      facts([
        ["Centre", position(base.centre)],
        ["Serves", counted(base.resources.length, "resource")],
      ]),
    );
  const object = objects.find(({ kind, rect }) => kind !== "start" && covers(rect));
  return (
    object &&
    titled(
      capitalised(object.kind),
      facts([
        ["Name", object.name],
        ["Amount", object.amount > 0 && String(object.amount)],
      ]),
    )
  );
}

/** @param {Shown} shown @param {Point} at */
function describeGround({ terrain: { analysis }, land, planes }, at) {
  const index = land.indexOf(at);
  const place = analysis.places.find(({ id }) => id + 1 === land.places[index]);
  const answer = (/** @type {Uint8Array | undefined} */ plane) => plane && (plane[index] ? "yes" : "no");
  return titled(
    place ? `${capitalised(place.kind)} ${placeName(place)}` : "Impassable ground",
    facts([
      ["Area", place && counted(place.area, "cell")],
      ["Most clearance", place && `${place.clearance.toFixed(1)} cells`],
      ["Mean height", place?.height?.toFixed(1)],
      ["Neighbours", place && (namesOf(analysis, place.neighbours).join(", ") || "none")],
      ["Chokepoints", place && (place.chokepoints.join(", ") || "none")],
      ["Unknown ground", place?.touches_unknown && "touches it"],
      [`Cell ${position(at)}`, `${land.kinds[land.planes.kinds[index]].name}, ${GOING[land.planes.going[index]]}`],
      ["Clearance here", planes.clearance && counted(planes.clearance[index], "cell")],
      ["Seen by enemy", answer(planes.sight)],
      ["Under fire", answer(planes.fire)],
    ]),
  );
}
