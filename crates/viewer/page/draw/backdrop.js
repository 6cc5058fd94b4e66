// Draws the land and the layers that cover it cell by cell, inside a numbered frame.

import { capitalised } from "../words.js";
import { Going, areaOf, edgeOf, packed, paletteImage } from "./land.js";
import { ENEMY, GREY, INK, PURPLE, faded } from "./palette.js";

const HATCHING = "#3f6b45b0";
const EDGE = { stroke: "#4a443c", width: 1 };
const TILE = 8;
const PATTERNS = {
  rising: "M-1 9L9-1M-1 1L1-1M7 9L9 7",
  crossed: "M-1 9L9-1M-1-1L9 9",
  dotted: "M1 2h2M5 6h2",
  upright: "M2 0V8M6 0V8",
};
const SWATCH = [22, 13];
const LEAST_GRID_PIXELS = 70;
/** Blue that deepens with clearance, in bands four cells wide. */
const CLEARANCE = Array.from({ length: 256 }, (_, cells) =>
  cells ? packed([0, 84, 150, Math.min(200, 12 + 24 * Math.floor(cells / 4))]) : 0,
);

/** @param {Pen} pen @param {Backdrop} backdrop @param {Land} [part] the part of the land that the pen keeps to */
export function drawBackdrop(pen, { land, overlay, places, picture, clearance, sight, fire }, part = land) {
  if (picture) drawImage(pen, picture, [land.width, land.height], true);
  pen.context.globalAlpha = picture ? 0.45 : 1;
  drawPlane(pen, part, part.colours);
  pen.context.globalAlpha = 1;
  if (places) drawPlane(pen, part, part.placeTints);
  if (places) keyArea(pen, "Corridor", { fill: "#f6d891" });
  for (const { name, colour } of land.kindsPresent) {
    if (name !== "ground") keyArea(pen, capitalised(name), { fill: colour });
  }
  if (clearance) {
    drawPlane(pen, land, paletteImage(clearance, CLEARANCE, land.columns));
    keyArea(pen, "Clearance: a band each 4 cells", { fill: "#00549670" });
  }
  /** @type {(name: string, going: number, lines: string) => void} */
  const hatch = (name, going, lines) => {
    if (!land.planes.going.includes(going)) return;
    const [fill, path] = [pattern(pen, lines, HATCHING), part.area(going)];
    if (path) pen.paint(onScreen(pen, part, path), { fill });
    keyArea(pen, name, { fill });
  };
  /** @type {(name: string, path: Path2D | undefined, fill: CanvasPattern) => void} */
  const shade = (name, path, fill) => {
    if (!path) return;
    pen.paint(onScreen(pen, land, path), { fill });
    keyArea(pen, name, { fill });
  };
  if (overlay) hatch("Restricted", Going.RESTRICTED, PATTERNS.rising);
  hatch("Severely restricted", Going.SEVERE, PATTERNS.crossed);
  if (sight) {
    shade(
      "Seen by the enemy",
      areaOf(sight, 1, land.columns),
      pattern(pen, PATTERNS.dotted, PURPLE, faded(PURPLE, 0.1)),
    );
    pen.paint(onScreen(pen, land, edgeOf(sight, 1, land.columns)), { stroke: faded(PURPLE, 0.6), width: 1 });
  }
  if (fire)
    shade(
      "Under fire",
      areaOf(fire, 1, land.columns),
      pattern(pen, PATTERNS.upright, faded(ENEMY, 0.5), faded(ENEMY, 0.15)),
    );
  // Hairlines with plain ends are many times cheaper to draw, and a large map has thousands.
  pen.context.lineCap = "butt";
  pen.paint(onScreen(pen, part, part.edge), { ...EDGE, width: pen.view.scale < 3 ? 1 / devicePixelRatio : 1 });
  drawFrame(pen, land);
}

/** @param {Pen} pen @param {string} name @param {import("./pen.js").Style} style */
export function keyArea(pen, name, style) {
  pen.key(name, (sample) => sample.rectangle([0, 0], SWATCH, { stroke: GREY, width: 0.7, ...style }));
}

/** @param {Pen} pen @param {Land} land @param {CanvasImageSource} image */
function drawPlane(pen, land, image) {
  const cells = [land.columns * land.step, land.rows * land.step];
  drawImage(pen, image, cells, pen.view.scale * land.step < 2, land.corner);
}

/** Stretches `image` over so many cells from `corner`. @param {Pen} pen @param {CanvasImageSource} image @param {number[]} cells @param {boolean} isSmooth */
export function drawImage({ context, view }, image, cells, isSmooth, corner = [-0.5, -0.5]) {
  const [x, y] = view.toScreen(corner);
  context.imageSmoothingEnabled = isSmooth;
  context.drawImage(image, x, y, cells[0] * view.scale, cells[1] * view.scale);
}

/** @param {Pen} pen @param {Land} land @param {Path2D} path in samples */
function onScreen({ view }, land, path) {
  const [placed, scale] = [new Path2D(), view.scale * land.step];
  placed.addPath(path, new DOMMatrix([scale, 0, 0, scale, ...view.toScreen(land.corner)]));
  return placed;
}

/** @param {Pen} pen @param {string} lines @param {string} colour */
function pattern(pen, lines, colour, ground = "transparent") {
  const tile = new OffscreenCanvas(TILE, TILE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  Object.assign(context, { fillStyle: ground, strokeStyle: colour }).fillRect(0, 0, TILE, TILE);
  context.stroke(new Path2D(lines));
  return /** @type {CanvasPattern} */ (pen.context.createPattern(tile, "repeat"));
}

/** The border, and grid lines whose numbers stay in sight. @param {Pen} pen @param {Land} land */
function drawFrame(pen, { width, height }) {
  const least = LEAST_GRID_PIXELS / pen.view.scale;
  const spacing =
    [1, 2, 5, 10]
      .map((digit) => digit * 10 ** Math.max(0, Math.floor(Math.log10(least))))
      .find((cells) => cells >= least) ?? 1;
  const [left, top] = pen.view.toScreen([-0.5, -0.5]);
  const line = { stroke: faded(INK, 0.16), width: 1 };
  for (let x = 0; x < width; x += spacing) {
    pen.line(
      [
        [x, -0.5],
        [x, height - 0.5],
      ],
      line,
    );
    pen.write([pen.view.toScreen([x, 0])[0], Math.max(9, top - 10)], String(x), GREY, 10, top < 19);
  }
  for (let y = 0; y < height; y += spacing) {
    pen.line(
      [
        [-0.5, y],
        [width - 0.5, y],
      ],
      line,
    );
    pen.write([Math.max(13, left - 14), pen.view.toScreen([0, y])[1]], String(y), GREY, 10, left < 27);
  }
  pen.rectangle([(width - 1) / 2, (height - 1) / 2], [width, height], { stroke: INK, width: 1.5 });
}
