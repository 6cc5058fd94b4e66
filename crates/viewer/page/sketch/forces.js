// Both sides of a sketched fight: their form, and how they are stored with the orders.

import { box, button, field, fill, numberInput, section, select } from "../dom.js";
import { position } from "../words.js";

const KINDS = ["marine", "tank", "toaster"];
/** What the enemy does, and the player that does it. The AI holds its posts under orders of its own. @type {Map<string, string | undefined>} */
const OPPONENTS = new Map([
  ["holds its posts", undefined],
  ["is the free AI", "fieldcraft"],
  ["rushes", "rush"],
  ["kites", "kite"],
]);

/** @typedef {import("./sketch.js").Drawing} Drawing */

/** @param {Drawing} drawing @returns {Forces} */
export const forcesOf = ({ posts, kind = KINDS[0], opponent }) => ({ kind, opponent, enemies: posts });

/** A drawing as orders that any game can take: with their forces, and with no ids of units. @param {Drawing} drawing @returns {Orders} */
export function storedOrders(drawing) {
  const groups = drawing.orders.groups.map((group) => ({ ...group, members: undefined }));
  return { ...drawing.orders, groups, forces: forcesOf(drawing) };
}

/** Orders that name no forces meet those of `present`. @param {Orders} stored @param {Drawing} present @returns {Drawing} */
export function drawingOf(stored, present) {
  const { forces = forcesOf(present), ...orders } = structuredClone(stored);
  return { orders, posts: forces.enemies, kind: forces.kind, opponent: forces.opponent };
}

/** @param {import("./sketch.js").Sketch} sketch */
export function forcesSection(sketch) {
  const kind = select(KINDS, (name) => sketch.edit((drawing) => (drawing.kind = name)));
  const opponent = select([...OPPONENTS.keys()], (name) =>
    sketch.edit((drawing) => (drawing.opponent = OPPONENTS.get(name))),
  );
  const posts = box("stack");
  const row = (/** @type {Post} */ post, /** @type {number} */ index) => {
    const units = numberInput(1, 500, (count) => count && sketch.edit(() => (post.units = count)));
    Object.assign(units, { value: String(post.units), ariaLabel: `Units of enemy ${index + 1}` });
    const remove = button("Remove", () => sketch.edit((drawing) => drawing.posts.splice(index, 1)), "link");
    return box("row", units, `enemies at ${position(post.at)}`, remove);
  };
  sketch.addEventListener("edit", () => {
    const forces = forcesOf(sketch.drawing);
    kind.value = forces.kind;
    opponent.selectedIndex = [...OPPONENTS.values()].indexOf(forces.opponent);
    fill(posts, ...forces.enemies.map(row));
  });
  return section("Forces", field("Every unit is a", kind), field("The enemy", opponent), posts);
}
