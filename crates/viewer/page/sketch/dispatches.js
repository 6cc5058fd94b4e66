// Shows how a battle goes, on the map and in words.

import { bold, card, cards, element, text } from "../dom.js";
import { series } from "../draw/palette.js";
import { drawShots, drawUnits } from "../draw/units.js";
import { centroid } from "../geometry.js";
import { counted, sentence } from "../words.js";
import { drawReading } from "./easel.js";

const NOTES_SHOWN = 8;

/** @typedef {import("./battle.js").Battle} Battle */

/** Faint axes, and each group's name and strength beside its units. @param {Pen} pen @param {Battle} battle */
export function drawStandingOrders(pen, battle) {
  pen.context.globalAlpha = 0.3;
  if (battle.reading) drawReading(pen, battle.reading, false);
  pen.context.globalAlpha = 1;
  battle.survivors().forEach((units, index) => {
    const words = `${battle.orders.groups[index].name.slice(0, 24)} ${units.length}`;
    if (units.length > 0) pen.label(centroid(units), words, { colour: series(index), gap: 22 });
  });
}

/** @param {Pen} pen @param {BattleState} state */
export function drawFighting(pen, { units, kinds, shots, result }) {
  drawUnits(pen, units, kinds, ["Our unit", "Enemy unit"]);
  drawShots(pen, result ? [] : shots);
}

/** @param {Battle} battle */
export function reports({ notes }) {
  const latest = notes.filter((note) => note.topic !== "desire").slice(-NOTES_SHOWN);
  return cards(latest.reverse().map((note) => card(undefined, bold(String(note.tick)), sentence(note))));
}

/** @param {Battle} battle */
export function standing({ state, opening }) {
  const left = (/** @type {number} */ side) =>
    [state, opening].map(({ units }) => units.filter((unit) => unit.owner === side).length).join(" of ");
  const tally = text(`After ${counted(state.tick, "tick")}, ${left(0)} of ours and ${left(1)} of theirs are left.`);
  if (!state.result) return [tally];
  const { winner, conquest } = state.result;
  const outcome =
    winner === null
      ? "A draw"
      : `${winner === 0 ? "✓ You win" : "✕ You lose"}${conquest ? "" : " on losses, at the time limit"}`;
  return [element("h3", { className: winner === null ? "" : winner === 0 ? "good" : "bad" }, outcome), tally];
}
