// The two ends, the enemies and the personality that the Terrain and Routes tabs ask about, and the answers.

import { drawEnemy, drawObjective, drawStart, GRASP } from "./draw/symbols.js";
import { between, distance, nearest } from "./geometry.js";
import { call } from "./server.js";
import { coalesced, holdFrameFor, redraw } from "./status.js";

const BRIEFED_UNITS = 20;

/** Fires "answer" when `study` is new. */
export class Situation extends EventTarget {
  /** @type {Point[]} */
  ends = [];
  /** @type {Point[]} */
  enemies = [];
  arms = { sight: 12, range: 8 };
  /** @type {{route?: boolean, avenues?: boolean, clearance?: boolean, cover?: boolean}} what the shown tab needs */
  wants = {};
  /** @type {Study} */
  study = {};
  /** @type {Record<string, Uint8Array | undefined>} */
  planes = {};

  /** @param {import("./table.js").Table} table @param {Personality} personality */
  constructor(table, personality) {
    super();
    this.table = table;
    this.personality = personality;
    this.#reset();
    table.addEventListener("open", () => this.#reset());
    table.addEventListener("change", () => holdFrameFor(this.ask()));
  }

  /** Starts with one enemy in the way, so that caution has something to show. */
  #reset() {
    const [from, to] = (this.ends = this.table.ends());
    const middle = between(from, to, 0.5);
    const pass = nearest(this.table.terrain.analysis.chokepoints, ({ centre }) => distance(centre, middle));
    [this.enemies, this.study, this.planes] = [pass ? [pass.centre] : [], {}, {}];
  }

  ask = coalesced(async () => {
    const [from, to] = this.ends;
    const enemies = this.enemies.map((at) => ({ at, ...this.arms }));
    const question = {
      from,
      to,
      enemies,
      personality: this.personality,
      units: BRIEFED_UNITS,
      range: this.arms.range,
      wants: this.wants,
    };
    const answer = Object.values(this.wants).includes(true) ? await call("study", question) : { body: {}, blobs: {} };
    [this.study, this.planes] = [answer.body, answer.blobs];
    this.dispatchEvent(new Event("answer"));
  });

  /** @param {Situation["wants"]} wants */
  want(wants) {
    this.wants = wants;
    this.ask();
  }

  /** Drags the end or the enemy at `at`. @param {Point} at @param {number} pixel @param {Point[][]} lists @returns {Drag | undefined} */
  grab(at, pixel, lists) {
    const held = nearest(lists.flat(), (point) => distance(point, at), GRASP * pixel);
    const list = held && lists.find((each) => each.includes(held));
    if (!list) return undefined;
    const index = list.indexOf(held);
    const move = (/** @type {Point} */ to) => {
      list[index] = to;
      this.ask();
      redraw();
    };
    return { move, end() {} };
  }

  /** @param {Pen} pen */
  drawEnds(pen) {
    drawStart(pen, this.ends[0]);
    drawObjective(pen, this.ends[1]);
  }

  /** @param {Pen} pen */
  drawEnemies(pen) {
    for (const at of this.enemies) drawEnemy(pen, at);
  }
}
