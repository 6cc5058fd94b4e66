// The Routes tab: one route, and how enemies and personality bend it.

import { box, button, choice, fill, grid, section, slider, text } from "../dom.js";
import { drawChokepoints, drawObjects } from "../draw/features.js";
import { FRIEND, INK } from "../draw/palette.js";
import { GRASP, drawAxis, drawKeyed } from "../draw/symbols.js";
import { distance, nearest } from "../geometry.js";
import { settingField } from "../settings.js";
import { capitalised } from "../words.js";

/** Each weight of a personality, its label and the end of its slider. @type {[string, string, number][]} */
const WEIGHTS = [
  ["slow", "Avoid delay", 4],
  ["seen", "Avoid sight", 16],
  ["fire", "Avoid fire", 16],
  ["blind", "Seek a view", 4],
];

/** @param {Pen} pen @param {Route} route */
export const drawRoute = (pen, route) => drawAxis(pen, route.points, FRIEND, "Route");

/** @implements {Tab} */
export class RoutesTab {
  name = "Routes";
  #report = box("stack");
  #itinerary = text("", "faint");

  /** @param {import("../situation.js").Situation} situation @param {Choices} choices */
  constructor(situation, choices) {
    this.situation = situation;
    this.tools = box(
      "row",
      button("Undo", () => this.undo()),
      button("Redo", () => this.redo()),
    );
    this.panel = box(
      "",
      section("Route", settingField(situation.table, "Profile", "profile", choices.profiles), this.#report),
      this.#personalitySection(choices),
      this.#enemySection(),
      section("Itinerary", this.#itinerary),
    );
    situation.addEventListener("answer", () => this.#showReport());
  }

  /** @param {Choices} choices */
  #personalitySection({ personalities }) {
    const { situation } = this;
    const named = new Map(personalities.map(([name, weights]) => [capitalised(name), weights]));
    const presets = choice([...named.keys()], (name) =>
      situation.edit((setup) => (setup.personality = { ...named.get(name) })),
    );
    const sliders = WEIGHTS.map(([weight, label, most]) =>
      slider(label, [0, most, 0.5], (value) => situation.edit(({ personality }) => (personality[weight] = value))),
    );
    const show = () => {
      const weights = situation.setup.personality;
      const isPresent = (/** @type {Personality} */ preset) => WEIGHTS.every(([key]) => preset[key] === weights[key]);
      sliders.forEach((each, index) => each.set(weights[WEIGHTS[index][0]]));
      presets.set([...named].find(([, preset]) => isPresent(preset))?.[0] ?? "");
    };
    situation.addEventListener("edit", show);
    show();
    return section("Personality", presets.element, ...sliders.map((each) => each.element));
  }

  #enemySection() {
    const { situation } = this;
    const reach = (/** @type {string} */ label, /** @type {"sight" | "range"} */ arm) => {
      const control = slider(label, [1, 60, 1], (cells) => situation.edit(({ arms }) => (arms[arm] = cells)));
      situation.addEventListener("edit", () => control.set(situation.setup.arms[arm]));
      control.set(situation.setup.arms[arm]);
      return control.element;
    };
    const clear = button("Remove all enemies", () => situation.edit((setup) => (setup.enemies = [])));
    return section("Enemies", reach("Sight, in cells", "sight"), reach("Range, in cells", "range"), box("row", clear));
  }

  enter() {
    this.situation.want({ route: true, cover: true });
  }

  leave() {
    this.situation.wants = {};
  }

  hint() {
    return "Drag the flag, the objective or an enemy. Click the ground to place an enemy, and click an enemy to remove it.";
  }

  backdrop() {
    const { table, planes } = this.situation;
    return { land: table.land, picture: table.picture, overlay: true, sight: planes.sight, fire: planes.fire };
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { study, table } = this.situation;
    drawObjects(pen, table.terrain);
    if (study.direct) drawKeyed(pen, "Shortest way", study.direct.points, { stroke: INK, dash: [6, 5] });
    if (study.route) drawRoute(pen, study.route);
    drawChokepoints(pen, table.terrain.analysis, true);
    this.situation.drawEnds(pen);
    this.situation.drawEnemies(pen);
  }

  /** @param {Point} at @param {number} pixel @returns {Drag | undefined} */
  press(at, pixel) {
    const { situation } = this;
    const { ends, enemies } = situation.setup;
    const drag = situation.grab(at, pixel, [ends, enemies]);
    const held = nearest([...ends, ...enemies], (each) => distance(each, at), GRASP * pixel);
    const end = () => {
      const index = held ? enemies.indexOf(held) : -1;
      if (index >= 0) situation.edit(() => enemies.splice(index, 1));
      else drag?.end();
    };
    return drag && { ...drag, end };
  }

  /** @param {Point} at */
  click(at) {
    this.situation.addEnemy(at);
  }

  undo() {
    this.situation.step("undo");
  }

  redo() {
    this.situation.step("redo");
  }

  #showReport() {
    const { route, direct } = this.situation.study;
    this.#itinerary.textContent = route?.itinerary ?? "";
    if (!route || !direct) return fill(this.#report, route === null && text("✕ There is no route.", "bad"));
    /** @type {(name: string, measure: (route: Route) => number) => string[]} */
    const row = (name, measure) => [name, measure(route).toFixed(1), measure(direct).toFixed(1)];
    const rows = [
      row("Length", (each) => each.length),
      row("Time", (each) => each.measures.time),
      row("Cells seen", (each) => each.measures.exposure),
      row("Cells under fire", (each) => each.measures.under_fire),
    ];
    const warning =
      !route.reaches_goal && text("✕ The objective cannot be reached. The route ends as near as it can.", "bad");
    fill(this.#report, warning, grid(["", "This route", "Shortest way"], rows));
  }
}
