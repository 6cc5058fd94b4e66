// Draws a game: fog, units, the selection and its orders, and what the pointer is about to do.

import { drawImage, keyArea } from "../draw/backdrop.js";
import { ENEMY, FRIEND, GREEN, INK, PAPER, PURPLE, faded } from "../draw/palette.js";
import { RING, drawAxis, drawKeyed, drawObjective } from "../draw/symbols.js";
import { drawShots, drawUnits, radiusOf } from "../draw/units.js";
import { between, centroid } from "../geometry.js";
import { OUT_OF_SIGHT, Shroud, UNEXPLORED } from "./shroud.js";
import { Sprites } from "./sprites.js";

const FLASH_MS = 600;
const SELECTED = "#00a040";
const FLAG = "M0 0V-16L11-12L0-8";
/** A larger selection shows where its orders lead, but not each unit's way there. */
const MOST_TRACED = 12;

export class Scene {
  #sprites = new Sprites();

  /** @param {import("./hand.js").Hand} hand */
  constructor(hand) {
    this.hand = hand;
    this.game = hand.game;
    this.shroud = new Shroud(hand.game);
  }

  /** Says whether the picture would change with time alone. @param {Pen} pen */
  draw(pen) {
    const [{ game, hand }, now] = [this, performance.now()];
    const { kinds } = game.rules;
    for (const deposit of game.deposits) this.#sprites.draw(pen, deposit, kinds, deposit.position);
    const shown = game.frame.units
      .filter((unit) => !unit.absent)
      .map((unit) => ({ unit, at: game.shownAt(unit, now) }));
    for (const { unit, at } of shown) if (kinds[unit.kind].speed === 0) this.#sprites.draw(pen, unit, kinds, at);
    this.#drawFog(pen);
    for (const { unit, at } of shown) if (kinds[unit.kind].speed > 0) this.#sprites.draw(pen, unit, kinds, at);
    this.#drawStates(pen, shown);
    drawShots(pen, game.isRunning ? game.frame.shots : []);
    const names = game.facts.players.map((name, side, all) => (all.indexOf(name) < side ? `${name} (${side})` : name));
    drawUnits(pen, [], kinds, names);
    this.#sprites.addKeys(pen);
    this.#drawOrders(pen);
    this.#drawPointer(pen);
    const age = (now - (hand.flash?.time ?? -Infinity)) / FLASH_MS;
    if (hand.flash && age < 1) {
      const stroke = hand.flash.isHostile ? ENEMY : SELECTED;
      pen.symbol(hand.flash.at, RING, { stroke, width: 3, cased: true }, 2.5 - 2 * age);
    }
    return game.isRunning || age < 1;
  }

  /** @param {Pen} pen */
  #drawFog(pen) {
    const [{ shroud }, { width, height }, { scale }] = [this, this.game.land, pen.view];
    shroud.update();
    const border = new Path2D();
    border.addPath(shroud.border, new DOMMatrix([scale, 0, 0, scale, ...pen.view.toScreen([-0.5, -0.5])]));
    pen.paint(border, { stroke: faded(FRIEND, 0.6), width: 1 });
    drawImage(pen, shroud.image, [width, height], false);
    keyArea(pen, "Out of sight", { fill: OUT_OF_SIGHT });
    keyArea(pen, "Never seen", { fill: `rgb(${UNEXPLORED})` });
  }

  /** Rings round the selection, and bars for wounds and work. @param {Pen} pen @param {{unit: Piece, at: Point}[]} shown */
  #drawStates({ context, view, size }, shown) {
    context.setLineDash([]);
    for (const { unit, at } of shown) {
      const [kind, [x, y]] = [this.game.kindOf(unit), view.toScreen(at).map(Math.round)];
      const radius = Math.ceil(Math.max(3, radiusOf(kind) * view.scale)) + 1;
      if (x < -radius || y < -radius || x > size[0] + radius || y > size[1] + radius) continue;
      if (this.hand.selection.ids.has(unit.id)) {
        Object.assign(context, { strokeStyle: SELECTED, lineWidth: 2, lineJoin: "miter" });
        context.strokeRect(x - radius, y - radius, 2 * radius, 2 * radius);
      }
      /** @type {(top: number, share: number, colour: string) => void} */
      const bar = (top, share, colour) => {
        Object.assign(context, { fillStyle: PAPER }).fillRect(x - radius, top, 2 * radius, 3);
        Object.assign(context, { fillStyle: colour }).fillRect(x - radius, top, Math.ceil(2 * radius * share), 3);
      };
      const work = unit.unfinished ?? unit.done;
      if (work !== undefined) bar(y + radius + 2, Math.min(1, work), FRIEND);
      if (unit.hit_points < kind.hit_points && !unit.unfinished)
        bar(y - radius - 5, unit.hit_points / kind.hit_points, INK);
    }
    context.lineJoin = "round";
  }

  /** @param {Pen} pen */
  #drawOrders(pen) {
    const [{ game }, selected] = [this, this.hand.selection.units];
    const placeOf = (/** @type {Errand} */ { task, help }) => {
      const target = task?.target ?? task?.deposit ?? task?.host;
      const thing = game.units.get(target ?? -1) ?? game.deposits.find(({ id }) => id === target);
      return help ?? task?.site ?? task?.route?.at(-1) ?? thing?.position;
    };
    const style = { stroke: faded(SELECTED, 0.8), width: 1.2, dash: [4, 4] };
    for (const unit of selected.slice(0, MOST_TRACED)) {
      const stops = game.errandsOf(unit).map(placeOf);
      const way = stops.filter((stop) => stop !== undefined);
      if (way.length > 0) drawKeyed(pen, "Order", [unit.position, ...way], style);
      const rally = game.frame.desk.rallies[unit.id]?.at;
      if (!rally) continue;
      pen.line([unit.position, rally], style);
      pen.symbol(rally, FLAG, { fill: SELECTED, stroke: INK, cased: true });
      pen.key("Rally point", (sample) => sample.symbol([-4, 8], FLAG, { fill: SELECTED, stroke: INK }));
    }
    for (const { task } of Object.values(game.frame.desk.queues).flatMap((queue) => queue.errands)) {
      if (task?.site && task.kind !== undefined)
        this.#drawPlot(pen, task.kind, task.site, { stroke: FRIEND, dash: [3, 3] });
    }
    for (const { name, axis = [], objective = [0, 0], members = [] } of game.frame.groups) {
      const middle = centroid(members.flatMap((id) => game.units.get(id) ?? []).map((unit) => unit.position));
      drawAxis(pen, axis.length > 1 ? axis : [middle, objective], PURPLE, "Axis handed to the AI");
      drawObjective(pen, objective, PURPLE);
      pen.label(middle, name, { colour: PURPLE, gap: 20 });
    }
  }

  /** @param {Pen} pen @param {number} kind @param {Point} site @param {import("../draw/pen.js").Style} style */
  #drawPlot(pen, kind, site, style) {
    const building = this.game.rules.kinds[kind];
    const { width = 2 * radiusOf(building), height = width } = building.footprint.rectangle ?? {};
    pen.rectangle(site, [width, height], style);
  }

  /** @param {Pen} pen */
  #drawPointer(pen) {
    const [{ mode, stroke }, { preview, frame }] = [this.hand, this.game];
    if (preview) {
      const colour = frame.site_fault ? ENEMY : GREEN;
      this.#drawPlot(pen, ...preview, { fill: faded(colour, 0.45), stroke: colour, width: 2 });
      if (frame.site_fault) pen.label(preview[1], `✕ ${frame.site_fault}`, { colour, gap: 30 });
    }
    if (stroke.length < 2) return;
    if (mode) return pen.line(stroke, { stroke: PURPLE, width: 3, cased: true });
    const size = stroke[0].map((value, axis) => Math.abs(value - stroke[1][axis]));
    pen.rectangle(between(stroke[0], stroke[1], 0.5), size, { fill: faded(SELECTED, 0.1), stroke: SELECTED });
  }
}
