// The Command tab: sketch orders, see how they are understood, and have the arena play them out.

import { box, button, download, fileButton, fill, section, select } from "../dom.js";
import { drawChokepoints, drawObjects } from "../draw/features.js";
import { clamp } from "../geometry.js";
import { call } from "../server.js";
import { Battle, PACES, postponeMissedHours } from "../sketch/battle.js";
import { contingencyHint, contingencySection } from "../sketch/contingencies.js";
import { drawFighting, drawStandingOrders, reports, standing } from "../sketch/dispatches.js";
import { Easel } from "../sketch/easel.js";
import { drawingOf, forcesOf, forcesSection, storedOrders } from "../sketch/forces.js";
import { ordersSection, readingSection, sketchTools } from "../sketch/form.js";
import { Sketch, unusedName } from "../sketch/sketch.js";
import { attempt, dismissNotice, notify, redraw } from "../status.js";

const FIRST_GROUPS = { count: 3, units: 10, apart: 6 };
const FIRST_POST_UNITS = 28;
const HINTS = new Map([
  ["Draw axes", "Drag from a group to draw its axis, or click the map to send it the shortest way."],
  ["Move", "Drag a group or an enemy to where it starts."],
  ["Add enemy", "Click to post more enemies."],
]);

/** @implements {Tab} */
export class CommandTab {
  name = "Command";
  /** @type {Battle | undefined} */
  #battle;
  /** The orders that a battle starts from. */
  #plan = new Sketch(async (drawing) => (this.panel.isConnected ? this.#resolve(drawing) : undefined));
  /** The orders of a paused battle. */
  #amendment = new Sketch((drawing) => this.#resolve(drawing));
  #easels = [new Easel(this.#plan), new Easel(this.#amendment)];
  #pace = Object.assign(
    select([...PACES.keys()], () => {}),
    { value: "Normal", ariaLabel: "Pace" },
  );
  #go = button("Fight", () => attempt(() => this.#fightOrPause()), "primary");
  #back = button("Replan", () => attempt(() => this.#endBattle()));
  #status = box("stack");
  #log = box("stack");

  /** @param {import("../table.js").Table} table @param {Choices} choices @param {(packet: Packet<any>) => void} showReplay */
  constructor(table, { tasks }, showReplay) {
    this.table = table;
    const review = button("Open as a replay", () => attempt(async () => showReplay(await call("battle_replay"))));
    const keep = button("Save replay", () =>
      attempt(async () => download("battle.replay", (await call("save_replay")).blobs.file)),
    );
    this.#easels[0].takesEnemyAt = (at) => table.takesEnemyAt(at);
    const files = box(
      "row",
      button("Save orders", () => this.#save()),
      fileButton("Load orders…", ([file]) => this.load(file)),
    );
    this.planning = [
      box(
        "",
        ordersSection(this.#plan, tasks),
        readingSection(this.#plan),
        contingencySection(this.#easels[0]),
        forcesSection(this.#plan),
      ),
      sketchTools(this.#easels[0], [...HINTS.keys()]),
    ];
    this.amending = [
      box(
        "",
        ordersSection(this.#amendment, tasks, () => false),
        readingSection(this.#amendment),
        contingencySection(this.#easels[1]),
      ),
      sketchTools(this.#easels[1], []),
    ];
    this.fighting = section("Reports", this.#log, box("row", review, keep));
    this.tools = box("", this.planning[1], this.amending[1]);
    this.panel = box(
      "",
      section("Battle", box("row", this.#go, this.#pace, this.#back), this.#status),
      this.planning[0],
      this.amending[0],
      this.fighting,
      section("Orders file", files),
    );
    this.#plan.addEventListener(
      "edit",
      () => this.#plan.isTouched && table.keep({ command: storedOrders(this.#plan.drawing) }),
    );
    table.addEventListener("open", () => this.#reset());
    table.addEventListener("change", () => {
      if (!this.#battle) return;
      notify("The map has changed, so the battle in Command is off. Its plan is kept.");
      attempt(() => this.#endBattle());
    });
    this.#reset();
  }

  /** The table's orders, or else three groups at one start, sent by the shortest way against an enemy at the other. */
  #reset() {
    const [[x, y], objective] = this.table.ends();
    /** @type {Orders} */
    const orders = { version: 1, groups: [] };
    for (let index = 0; index < FIRST_GROUPS.count; index++) {
      const at = [x, clamp(y + (index - 1) * FIRST_GROUPS.apart, 0, this.table.land.height - 1)];
      orders.groups.push({ name: unusedName(orders), units: FIRST_GROUPS.units, task: "seize", at, objective });
    }
    this.#battle?.pause();
    this.#battle = undefined;
    const [first, kept] = [{ orders, posts: [{ at: objective, units: FIRST_POST_UNITS }] }, this.table.sketch.command];
    this.#plan.reset(kept ? drawingOf(kept, first) : first);
    this.#refresh();
  }

  /** @param {import("../sketch/sketch.js").Drawing} drawing */
  #scenario(drawing) {
    return { orders: drawing.orders, forces: forcesOf(drawing) };
  }

  /** @param {import("../sketch/sketch.js").Drawing} drawing @returns {Promise<Resolved>} */
  async #resolve(drawing) {
    const enemies = this.#battle?.state.units
      .filter((unit) => unit.owner === 1)
      .map((unit) => ({ at: unit.position, units: 1 }));
    return (await call("resolve", this.#scenario({ ...drawing, posts: enemies ?? drawing.posts }))).body;
  }

  /** The easel that takes presses, if any does. */
  get #easel() {
    if (!this.#battle) return this.#easels[0];
    return this.#battle.isRunning || this.#battle.state.result ? undefined : this.#easels[1];
  }

  async #fightOrPause() {
    if (this.#battle?.isRunning) return this.#pause();
    this.#go.disabled = true;
    try {
      if (!this.#battle) {
        const { drawing } = this.#plan;
        this.#battle = new Battle((await call("begin", this.#scenario(drawing))).body, drawing.orders, () =>
          this.#refresh(),
        );
        this.#battle.reading = this.#plan.reading;
      } else if (this.#amendment.history.past.length > 0) {
        await this.#battle.giveOrders(this.#amendment.drawing.orders);
        this.#battle.reading = this.#amendment.reading;
      }
      this.#battle.run(() => PACES.get(this.#pace.value) ?? 1);
    } finally {
      this.#refresh();
    }
  }

  async #pause() {
    const battle = this.#battle;
    if (!battle?.isRunning) return;
    await battle.pause();
    this.#easels[1].magnets = this.#plan.drawing.posts.map((post) => post.at);
    if (battle.state.result) return;
    const drawing = { ...this.#plan.drawing, orders: battle.remainingOrders(), posts: [] };
    this.#amendment.reset(drawing);
    postponeMissedHours(drawing.orders, await this.#resolve(drawing));
    this.#amendment.reread();
  }

  async #endBattle() {
    await this.#battle?.pause();
    this.#battle = undefined;
    this.#plan.reread();
    this.#refresh();
  }

  /** In a battle, what is left of the orders and of the enemy. */
  #save() {
    attempt(async () => {
      await this.#pause();
      const isPaused = this.#battle && this.#easel;
      const left = { ...this.#amendment.drawing, posts: this.#battle?.remainingPosts() ?? [] };
      const orders = storedOrders(isPaused ? left : this.#plan.drawing);
      download("orders.toml", (await call("write_orders", { orders })).blobs.file);
    });
  }

  /** Orders that do not fit the map are refused before they replace the sketch. @param {File} file */
  load(file) {
    dismissNotice();
    attempt(async () => {
      const loaded = drawingOf((await call("read_orders", {}, [file])).body, this.#plan.drawing);
      await call("resolve", this.#scenario(loaded)).catch((error) =>
        Promise.reject(new Error(`${file.name}: ${error.message}`)),
      );
      await this.#endBattle();
      this.#plan.edit((drawing) => Object.assign(drawing, loaded));
    });
  }

  enter() {
    if (!this.#battle) this.#plan.reread();
  }

  leave() {
    attempt(() => this.#pause());
  }

  hint() {
    const next = this.#easel && contingencyHint(this.#easel);
    if (next) return next;
    if (!this.#battle) return HINTS.get(this.#easels[0].tool) ?? "";
    if (this.#battle.state.result)
      return "The battle is over. Replan to try another way, or open the replay to ask why.";
    return this.#battle.isRunning
      ? "Pause to give new orders."
      : "Paused. Drag from a group to draw a new axis, then resume. Hours count from now.";
  }

  backdrop() {
    return { land: this.table.land, picture: this.table.picture };
  }

  /** @param {Pen} pen */
  draw(pen) {
    drawObjects(pen, this.table.terrain);
    drawChokepoints(pen, this.table.terrain.analysis, true);
    if (this.#battle && !this.#easel) drawStandingOrders(pen, this.#battle);
    if (this.#battle) drawFighting(pen, this.#battle.state);
    this.#easel?.draw(pen);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds */
  press(at, pixel, adds) {
    return this.#easel?.press(at, pixel, adds);
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    this.#easel?.click(at, pixel);
  }

  undo() {
    this.#easel?.sketch.undo();
  }

  redo() {
    this.#easel?.sketch.redo();
  }

  #refresh() {
    const battle = this.#battle;
    for (const part of this.planning) part.hidden = this.#easel !== this.#easels[0];
    for (const part of this.amending) part.hidden = this.#easel !== this.#easels[1];
    this.fighting.hidden = this.#back.hidden = !battle;
    const label = !battle || battle.state.result ? "Fight" : battle.isRunning ? "Pause" : "Resume";
    if (this.#go.textContent !== label) this.#go.textContent = label;
    this.#go.disabled = Boolean(battle?.state.result);
    fill(this.#status, ...(battle ? standing(battle) : []));
    fill(this.#log, battle && reports(battle));
    redraw();
  }
}
