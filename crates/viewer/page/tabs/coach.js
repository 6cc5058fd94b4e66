// The Coach tab: a tactical problem, the user's sketch, and a critique beside the reference solution.

import { bold, box, button, card, cards, checkbox, field, fill, section, select, text } from "../dom.js";
import { drawChokepoints } from "../draw/features.js";
import { Land } from "../draw/land.js";
import { ENEMY, INK } from "../draw/palette.js";
import { SAMPLE_LINE } from "../draw/pen.js";
import { drawBadge, drawEnemy, drawObjective } from "../draw/symbols.js";
import { along, distance } from "../geometry.js";
import { call } from "../server.js";
import { contingencyHint, contingencySection } from "../sketch/contingencies.js";
import { Easel } from "../sketch/easel.js";
import { ordersSection, readingSection, sketchTools } from "../sketch/form.js";
import { Sketch } from "../sketch/sketch.js";
import { attempt, redraw } from "../status.js";
import { capitalised, counted } from "../words.js";

const REFERENCE = { stroke: INK, width: 2, dash: [9, 5], cased: true };
const BADGE_PIXELS = 23;

/** @implements {Tab} */
export class CoachTab {
  name = "Coach";
  /** @type {{problem: Problem, analysis: Analysis, backdrop: Backdrop} | undefined} */
  #shown;
  /** @type {Critique | undefined} */
  #critique;
  #showsReference = true;
  #sketch = new Sketch(
    async ({ orders }) => (await call("read_answer", { problem: this.#shown?.problem.name, orders })).body,
  );
  #easel = new Easel(this.#sketch);
  #statement = box("stack");
  #findings = box("stack");

  /** @param {import("../table.js").Table} table keeps the answers @param {Choices} choices */
  constructor(table, { problems, tasks }) {
    /** The answer to each exercise that has been tried. They outlast the open map. */
    this.drafts = table.sketch.coach;
    table.addEventListener("open", () => {
      table.sketch.coach = this.drafts = { ...this.drafts, ...table.sketch.coach };
      if (this.#shown) this.#open(this.#shown.problem.name);
    });
    this.menu = select(problems, (name) => this.#open(name));
    this.tools = box(
      "row",
      button("Ask the coach", () => this.#ask(), "primary"),
      sketchTools(this.#easel, []),
    );
    const toggle = checkbox("Show the reference", true, (isOn) => ((this.#showsReference = isOn), redraw()));
    this.verdict = Object.assign(section("Critique", this.#findings, toggle), { hidden: true });
    this.panel = box(
      "",
      section("Problem", field("Exercise", this.menu), this.#statement),
      this.verdict,
      ordersSection(this.#sketch, tasks),
      contingencySection(this.#easel),
      readingSection(this.#sketch),
    );
    this.#sketch.addEventListener("edit", () => {
      this.#showCritique(undefined);
      if (!this.#shown || !this.#sketch.isTouched) return;
      this.drafts[this.#shown.problem.name] = this.#sketch.drawing.orders;
      table.keep({ coach: this.drafts });
    });
  }

  enter() {
    if (!this.#shown) this.#open(this.menu.value);
  }

  /** @param {string} name */
  #open(name) {
    attempt(async () => {
      /** @type {Packet<Terrain & {problem: Problem}>} */
      const packet = await call("problem", { problem: name });
      const { problem, analysis } = packet.body;
      this.#shown = { problem, analysis, backdrop: { land: new Land(packet), fire: packet.blobs.fire } };
      const { start, objective, units, situation, author } = problem;
      this.#easel.magnets = [objective];
      const orders = { version: 1, start, groups: [{ name: "Alpha", units, task: "seize", objective }] };
      this.#sketch.reset({ orders: structuredClone(this.drafts[name]) ?? orders, posts: [] });
      fill(
        this.#statement,
        text(situation),
        text(`You have ${counted(units, "unit")}. Written by ${author}.`, "faint"),
      );
    });
  }

  #ask() {
    attempt(async () =>
      this.#showCritique(
        (await call("critique", { problem: this.#shown?.problem.name, orders: this.#sketch.drawing.orders })).body,
      ),
    );
  }

  /** @param {Critique | undefined} critique */
  #showCritique(critique) {
    this.#critique = critique;
    this.verdict.hidden = !critique;
    if (!critique) return;
    const { findings, solution } = critique;
    fill(
      this.#findings,
      findings.length === 0 && text("✓ Your orders match the reference in groups, tasks, axes and timing.", "good"),
      cards(findings.map(({ what, why }, index) => card(ENEMY, bold(`${index + 1}. ${what}`), why))),
      solution.purpose && text(`The reference's idea: ${solution.purpose}.`, "faint"),
    );
    this.verdict.scrollIntoView({ block: "nearest" });
  }

  hint() {
    return (
      contingencyHint(this.#easel) ??
      "Split your force, drag from each group to draw its axis, give it a task, then ask."
    );
  }

  backdrop() {
    return this.#shown?.backdrop;
  }

  /** @param {Pen} pen */
  draw(pen) {
    if (!this.#shown) return;
    const { problem, analysis } = this.#shown;
    drawChokepoints(pen, analysis, true);
    if (this.#showsReference) this.#critique?.solution.groups.forEach((group) => drawReference(pen, group));
    for (const { at } of problem.enemies) drawEnemy(pen, at);
    drawObjective(pen, problem.objective);
    this.#easel.draw(pen);
    drawFindings(pen, this.#critique?.findings ?? []);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds */
  press(at, pixel, adds) {
    return this.#easel.press(at, pixel, adds);
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    this.#easel.click(at, pixel);
  }

  undo() {
    this.#sketch.undo();
  }

  redo() {
    this.#sketch.redo();
  }
}

/** @param {Pen} pen @param {ResolvedGroup} group */
function drawReference(pen, { name, units, task, points, onward }) {
  const way = task === "seize" ? [...points, ...onward] : points;
  pen.arrow(way, REFERENCE);
  pen.key("Reference solution", (sample) => sample.line(SAMPLE_LINE, REFERENCE));
  pen.label(along(way, 0.6), `${capitalised(name)}: ${units} ${task}`, { gap: 8 });
}

/** Findings about one spot stand side by side. @param {Pen} pen @param {Critique["findings"]} findings */
function drawFindings(pen, findings) {
  const step = BADGE_PIXELS / pen.view.scale;
  findings.forEach(({ at }, index) => {
    const before = findings.slice(0, index).filter((other) => distance(other.at, at) < step).length;
    const spot = [at[0] + before * step, at[1] - 1.2 * step];
    pen.line([at, spot], { stroke: ENEMY, width: 2 });
    drawBadge(pen, spot, String(index + 1), ENEMY);
    pen.key("Finding", (sample) => drawBadge(sample, [0, 0], "1", ENEMY));
  });
}
