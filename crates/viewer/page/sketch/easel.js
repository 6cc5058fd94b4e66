// A sketch on the map: how it is drawn, and how presses and drags change it.

import { INK, PAPER, faded, series } from "../draw/palette.js";
import { GRASP, RING, TRIANGLE, drawAxis, drawEnemy, drawFriend, drawKeyed, drawObjective } from "../draw/symbols.js";
import { SAMPLE_LINE } from "../draw/pen.js";
import { distance, last, nearest } from "../geometry.js";
import { drawContingencies } from "./contingencies.js";

/** In pixels: the room that a group's symbol needs, and the step between the points of an axis. */
const ROOM = 26;
const AXIS_STEP = 8;
const FANNING_PASSES = 20;
const MOST_AXIS_POINTS = 2000;
const NEW_POST_UNITS = 8;

export class Easel {
  tool = "Draw axes";
  /** @type {Point[]} things besides the posts that an objective snaps to */
  magnets = [];
  /** @type {{if_held?: Point} | undefined} the contingency being drawn */
  contingency;
  /** @type {(at: Point) => boolean} */
  takesEnemyAt = () => true;
  /** @type {Point[]} the axis being drawn */
  #stroke = [];

  /** @param {import("./sketch.js").Sketch} sketch */
  constructor(sketch) {
    this.sketch = sketch;
  }

  /** Where each group's symbol stands. Groups that start together are fanned out. @param {number} pixel */
  #spots(pixel) {
    const spots = this.sketch.groups.map((group) => [...this.sketch.startOf(group)]);
    const downwards = spots.toSorted((one, other) => one[1] - other[1]);
    for (let pass = 0; pass < FANNING_PASSES; pass++) {
      for (const [index, upper] of downwards.entries()) {
        const lower = downwards.slice(index + 1).find((spot) => Math.abs(spot[0] - upper[0]) < ROOM * pixel);
        const overlap = lower ? upper[1] + ROOM * pixel - lower[1] : 0;
        if (lower && overlap > 0) [upper[1], lower[1]] = [upper[1] - overlap / 2, lower[1] + overlap / 2];
      }
    }
    return spots;
  }

  /** @param {Point} at @param {number} pixel */
  #snapped(at, pixel) {
    const magnets = [...this.sketch.drawing.posts.map((post) => post.at), ...this.magnets];
    return nearest(magnets, (magnet) => distance(magnet, at), GRASP * pixel) ?? at;
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds @returns {Drag | undefined} */
  press(at, pixel, adds) {
    const { sketch } = this;
    if (this.contingency) return this.contingency.if_held && this.#drawAlternative(this.contingency.if_held, at, pixel);
    const spots = this.#spots(pixel);
    const index = nearest([...spots.keys()], (each) => distance(spots[each], at), GRASP * pixel);
    if (index === undefined) {
      const post = nearest(sketch.drawing.posts, (each) => distance(each.at, at), GRASP * pixel);
      return post && this.tool !== "Draw axes" ? this.#carryPost(post) : undefined;
    }
    const wasSelected = sketch.selection.has(index);
    if (adds || !wasSelected) sketch.pick(index, adds);
    if (this.tool !== "Draw axes") return this.#carry((to) => (sketch.groups[index].at = to));
    this.#stroke = [sketch.startOf(sketch.groups[index])];
    const end = () => {
      const axis = this.#stroke.splice(0);
      if (distance(last(axis), spots[index]) > ROOM * pixel && axis.length > 1)
        this.#send(this.#snapped(last(axis), pixel), axis);
      else if (wasSelected && !adds) sketch.select([index]);
    };
    return this.#trace(pixel, end);
  }

  /** @param {number} pixel @param {() => void} end @returns {Drag} */
  #trace(pixel, end) {
    const move = (/** @type {Point} */ to) => {
      if (distance(to, last(this.#stroke)) >= AXIS_STEP * pixel && this.#stroke.length < MOST_AXIS_POINTS)
        this.#stroke.push(to);
    };
    return { move, end, cancel: () => (this.#stroke = []) };
  }

  /** A drag is another axis, and a click another objective. @param {Point} held @param {Point} at @param {number} pixel */
  #drawAlternative(held, at, pixel) {
    this.#stroke = [at];
    return this.#trace(pixel, () => {
      const stroke = this.#stroke.splice(0);
      const change = stroke.length > 1 ? { axis: stroke } : { axis: [], objective: this.#snapped(at, pixel) };
      const cases = this.sketch.selected.map(({ name }) => ({ group: name, if_held: held, ...change }));
      this.sketch.edit(({ orders }) => (orders.contingencies = [...(orders.contingencies ?? []), ...cases]));
    });
  }

  /** @param {Post} post @returns {Drag} */
  #carryPost(post) {
    const [from, { move }] = [post.at, this.#carry((to) => this.#movePost(post, to))];
    return { move, end: () => void (post.at === from || this.takesEnemyAt(post.at) || move(from)) };
  }

  /** Groups that were sent against a post go on attacking it. @param {Post} post @param {Point} to */
  #movePost(post, to) {
    for (const group of this.sketch.groups) if (String(group.objective) === String(post.at)) group.objective = to;
    post.at = to;
  }

  /** @param {(to: Point) => void} place @returns {Drag} */
  #carry(place) {
    let continues = false;
    const move = (/** @type {Point} */ to) => {
      this.sketch.edit(() => place(to), continues);
      continues = true;
    };
    return { move, end() {} };
  }

  /** @param {Point} objective @param {Point[]} axis */
  #send(objective, axis) {
    this.sketch.editSelected((group) => Object.assign(group, { objective, axis }));
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    if (this.contingency) return void (this.contingency.if_held = at);
    if (this.tool === "Add enemy" && this.takesEnemyAt(at))
      this.sketch.edit(({ posts }) => posts.push({ at, units: NEW_POST_UNITS }));
    if (this.tool === "Draw axes") this.#send(this.#snapped(at, pixel), []);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { groups, reading, selection, drawing } = this.sketch;
    for (const axis of [...groups.map((group) => group.axis ?? []), this.#stroke]) {
      if (axis.length > 1)
        drawKeyed(pen, "Your sketch", axis, { stroke: faded(INK, 0.6), width: axis === this.#stroke ? 3 : 1 });
    }
    if (reading) drawReading(pen, reading, true);
    drawContingencies(pen, this);
    for (const { at, units } of drawing.posts) drawEnemy(pen, at, String(units));
    this.#spots(1 / pen.view.scale).forEach((spot, index) => {
      const { name, units } = groups[index];
      drawFriend(pen, spot, String(units), series(index), selection.has(index));
      pen.label(spot, name.slice(0, 24), { gap: 18 });
    });
  }
}

/** Each group's way, where it is in position, and its objective. @param {Pen} pen @param {Resolved} reading @param {boolean} isLabelled */
export function drawReading(pen, { groups }, isLabelled) {
  groups.forEach(({ points, onward, task, posts }, index) => {
    const style = { stroke: series(index), width: 2, dash: [5, 5] };
    drawAxis(pen, points, series(index), "Axis as understood");
    for (const post of posts) pen.symbol(post, TRIANGLE, { fill: series(index) });
    if (task !== "seize") return pen.line(onward, { ...style, width: 1, dash: [2, 4] });
    pen.arrow(onward, style);
    pen.key("Assault", (sample) => sample.line(SAMPLE_LINE, style));
  });
  for (const [index, { name, position, objective, task, arrive, missed_hour: missed, reachable }] of groups.entries()) {
    drawObjective(pen, objective);
    pen.symbol(position, RING, { fill: PAPER, stroke: series(index), width: 2.5 }, 0.7);
    pen.key("In position", (sample) =>
      sample.symbol([0, 0], RING, { fill: PAPER, stroke: series(0), width: 2.5 }, 0.7),
    );
    const words = reachable ? `${task} at ${Math.round(arrive)}${missed === null ? "" : " ✕ late"}` : "✕ no way";
    if (isLabelled) pen.label(position, `${name.slice(0, 24)}: ${words}`, { colour: series(index), gap: 10 });
  }
}
