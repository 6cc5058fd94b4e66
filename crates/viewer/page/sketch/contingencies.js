// "If the enemy holds this point, go that way instead": drawing such a case, and showing those that are drawn.

import { box, button, fill, section, text } from "../dom.js";
import { series } from "../draw/palette.js";
import { SAMPLE_LINE } from "../draw/pen.js";
import { drawBadge } from "../draw/symbols.js";
import { redraw } from "../status.js";
import { position } from "../words.js";
import { isSameName } from "./sketch.js";

/** What to do next, while a contingency is being drawn. @param {import("./easel.js").Easel} easel */
export function contingencyHint({ contingency }) {
  if (!contingency) return undefined;
  return contingency.if_held
    ? "Now drag the axis to take instead, or click another objective."
    : "Click the point that the enemy might hold.";
}

/** @param {import("./easel.js").Easel} easel */
export function contingencySection(easel) {
  const { sketch } = easel;
  const list = box("stack");
  const add = button("Add a contingency", () => {
    easel.contingency = easel.contingency ? undefined : {};
    add.ariaPressed = String(Boolean(easel.contingency));
    redraw();
  });
  const row = (/** @type {Contingency} */ { group, if_held: held, objective }, /** @type {number} */ index) => {
    const change = objective ? `goes for ${position(objective)}` : "takes the dashed axis";
    const remove = button("Remove", () => sketch.edit(({ orders }) => orders.contingencies?.splice(index, 1)), "link");
    return box("row", text(`If ${position(held)} is held, ${group} ${change}.`), remove);
  };
  sketch.addEventListener("change", () => (add.disabled = sketch.selected.length === 0));
  sketch.addEventListener("edit", () => {
    [easel.contingency, add.ariaPressed] = [undefined, "false"];
    fill(list, ...(sketch.drawing.orders.contingencies ?? []).map(row));
  });
  return section("Contingencies", list, box("row", add));
}

/** @param {Pen} pen @param {import("./easel.js").Easel} easel */
export function drawContingencies(pen, { sketch, contingency }) {
  for (const { group, if_held: held, axis, objective } of sketch.drawing.orders.contingencies ?? []) {
    const colour = series(
      Math.max(
        0,
        sketch.groups.findIndex(({ name }) => isSameName(name, group)),
      ),
    );
    const style = { stroke: colour, width: 2, dash: [2, 6] };
    pen.arrow(axis && axis.length > 1 ? axis : [held, objective ?? held], style);
    drawBadge(pen, held, "?", colour);
    pen.key("If this is held", (sample) => drawBadge(sample, [0, 0], "?", series(0)));
    pen.key("The way instead", (sample) => sample.line(SAMPLE_LINE, style));
  }
  if (contingency?.if_held) drawBadge(pen, contingency.if_held, "?", series(0));
}
