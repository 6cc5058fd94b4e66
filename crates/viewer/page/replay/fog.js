// Draws what one side did not know.

import { drawImage, keyArea } from "../draw/backdrop.js";
import { imageOf, packed } from "../draw/land.js";
import { radiusOf } from "../draw/units.js";

const UNEXPLORED = [69, 72, 82];
const OUT_OF_SIGHT = `rgba(${UNEXPLORED}, 0.3)`;

/** This must be the first thing on its canvas. @param {Pen} pen @param {Land} land @param {Replay} replay @param {number} viewer @param {Unit[]} units @param {number} tick */
export function drawFog(pen, { width, height }, { sides, rules }, viewer, units, tick) {
  const { fogged, explored, team } = sides[viewer];
  if (!fogged) return;
  pen.rectangle([(width - 1) / 2, (height - 1) / 2], [width, height], { fill: OUT_OF_SIGHT });
  keyArea(pen, "Beyond sight range", { fill: OUT_OF_SIGHT });
  pen.context.globalCompositeOperation = "destination-out";
  for (const { owner, kind, position } of units) {
    if (owner !== null && sides[owner].team === team)
      pen.circle(position, rules.kinds[kind].sight + radiusOf(rules.kinds[kind]), { fill: "#000" });
  }
  pen.context.globalCompositeOperation = "source-over";
  if (!explored) return;
  const [dark, pixels] = [packed([...UNEXPLORED, 255]), new Uint32Array(explored.values.length)];
  explored.values.forEach((firstSeen, index) => (pixels[index] = firstSeen === null || firstSeen > tick ? dark : 0));
  if (pixels.length > 0) drawImage(pen, imageOf(pixels.buffer, explored.width), [width, height], true);
  keyArea(pen, "Never seen", { fill: `rgb(${UNEXPLORED})` });
}
