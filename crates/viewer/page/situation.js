// The two ends, the enemies and the personality that the Terrain and Routes tabs ask about, and the answers.

import { drawEnemy, drawObjective, drawStart, GRASP } from "./draw/symbols.js";
import { between, distance, nearest } from "./geometry.js";
import { History } from "./history.js";
import { call } from "./server.js";
import { coalesced, holdFrameFor, notify, redraw } from "./status.js";

const BRIEFED_UNITS = 20;
const MOST_ENEMIES = 64;

/** Fires "edit" when `setup` changes, and "answer" when `study` is new. */
export class Situation extends EventTarget {
  /** @type {History<RouteSetup>} */
  history = new History();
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
    this.setup = this.#firstSetup({ arms: { sight: 12, range: 8 }, personality });
    table.addEventListener("open", () => {
      [this.setup, this.history, this.study, this.planes] = [this.#firstSetup(this.setup), new History(), {}, {}];
      this.dispatchEvent(new Event("edit"));
    });
    table.addEventListener("change", () => holdFrameFor(this.ask()));
  }

  /** The table's, or else one with an enemy in the way, so that caution has something to show. @param {Pick<RouteSetup, "arms" | "personality">} weights @returns {RouteSetup} */
  #firstSetup({ arms, personality }) {
    const ends = this.table.ends();
    const middle = between(ends[0], ends[1], 0.5);
    const pass = nearest(this.table.terrain.analysis.chokepoints, ({ centre }) => distance(centre, middle));
    return structuredClone(this.table.sketch.routes ?? { ends, enemies: pass ? [pass.centre] : [], arms, personality });
  }

  /** Makes a change that can be undone. @param {(setup: RouteSetup) => void} change @param {boolean} [continues] whether it is undone with the last */
  edit(change, continues = false) {
    if (!continues) this.history.remember(this.setup);
    change(this.setup);
    this.#follow();
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    this.setup = this.history[way](this.setup) ?? this.setup;
    this.#follow();
  }

  #follow() {
    this.dispatchEvent(new Event("edit"));
    this.ask();
    this.table.keep({ routes: this.setup });
    redraw();
  }

  /** @param {Point} at */
  addEnemy(at) {
    if (this.setup.enemies.length >= MOST_ENEMIES) notify(`The table takes at most ${MOST_ENEMIES} enemies.`);
    else if (this.table.takesEnemyAt(at)) this.edit(({ enemies }) => enemies.push(at));
  }

  ask = coalesced(async () => {
    const { ends, arms, personality } = this.setup;
    const enemies = this.setup.enemies.map((at) => ({ at, ...arms }));
    const [from, to] = ends;
    const question = { from, to, enemies, personality, units: BRIEFED_UNITS, range: arms.range, wants: this.wants };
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
    const move = (/** @type {Point} */ to) => this.edit(() => (list[index] = to), list[index] !== held);
    const end = () => {
      if (list === this.setup.enemies && list[index] !== held && !this.table.takesEnemyAt(list[index])) move(held);
    };
    return { move, end };
  }

  /** @param {Pen} pen */
  drawEnds(pen) {
    drawStart(pen, this.setup.ends[0]);
    drawObjective(pen, this.setup.ends[1]);
  }

  /** @param {Pen} pen */
  drawEnemies(pen) {
    for (const at of this.setup.enemies) drawEnemy(pen, at);
  }
}
