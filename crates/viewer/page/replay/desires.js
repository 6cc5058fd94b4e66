// A chart of one side's desires over the whole game.

import { box, fill, svg, text } from "../dom.js";
import { ENEMY, GREY, INK, series } from "../draw/palette.js";
import { clamp } from "../geometry.js";
import { spaced } from "../words.js";
import { valueAt } from "./recording.js";

const HEIGHT = 130;
const [TOP, BOTTOM, LEFT, KEY_WIDTH] = [6, 116, 14, 122];
const DASHES = ["", "5 3", "1.5 2.5", "8 3 2 3"];

export class DesireChart {
  element = box("chart");
  /** @type {(tick: number) => void} */
  show = () => {};

  /** @param {Side} side @param {number} ticks @param {(tick: number) => void} seek */
  build(side, ticks, seek) {
    /** @type {Map<string, Track<number>>} */
    const tracks = new Map();
    for (const { tick, detail } of side.journal) {
      for (const [name, level] of detail?.desires ?? [])
        (tracks.get(name) ?? tracks.set(name, []).get(name))?.push([tick, level]);
    }
    this.show = () => {};
    if (tracks.size === 0) return fill(this.element, text(`No desires are recorded for ${side.name}.`, "faint"));
    const right = Math.max(2 * LEFT, this.element.clientWidth - KEY_WIDTH);
    const x = (/** @type {number} */ tick) => LEFT + ((right - LEFT) * tick) / Math.max(1, ticks);
    const y = (/** @type {number} */ level) => BOTTOM - (BOTTOM - TOP) * level;
    const cursor = svg("line", { y1: TOP, y2: BOTTOM, stroke: INK });
    const row = Math.min(16, (HEIGHT - 4) / tracks.size);
    const lines = [...tracks].map(([name, track], index) => {
      const style = {
        fill: "none",
        stroke: name === "attack" ? ENEMY : series(index),
        "stroke-width": 1.5,
        "stroke-dasharray": DASHES[index % DASHES.length],
      };
      const label = svg("text", { x: right + 32, y: 12 + row * index });
      const points = track.map(([tick, level]) => `${x(tick).toFixed(1)},${y(level).toFixed(1)}`).join(" ");
      const marks = [
        svg("polyline", { points, ...style }),
        svg("path", { d: `M${right + 8} ${8 + row * index}h20`, ...style }),
        label,
      ];
      return { name, track, label, marks };
    });
    const chart = svg(
      "svg",
      { height: HEIGHT, role: "img", "aria-label": `Desires of ${side.name}` },
      svg("rect", {
        x: LEFT,
        y: TOP,
        width: right - LEFT,
        height: BOTTOM - TOP,
        fill: "#fffefa",
        stroke: GREY,
        "stroke-width": 0.5,
      }),
      svg("text", { x: 2, y: TOP + 8 }, "1"),
      svg("text", { x: 2, y: BOTTOM }, "0"),
      svg("text", { x: right, y: HEIGHT - 2, "text-anchor": "end" }, `tick ${ticks}`),
      ...lines.flatMap((line) => line.marks),
      cursor,
    );
    chart.onclick = (event) =>
      seek(
        Math.round(ticks * clamp((event.clientX - chart.getBoundingClientRect().left - LEFT) / (right - LEFT), 0, 1)),
      );
    fill(this.element, chart);
    this.show = (tick) => {
      for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(tick)));
      for (const { name, track, label } of lines)
        label.textContent = `${(valueAt(track, tick) ?? 0).toFixed(2)} ${spaced(name)}`;
    };
  }
}
