// Points and polylines.

/** @param {Point} from @param {Point} to */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @param {Point} from @param {Point} to @param {number} share */
export const between = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @param {Point[]} points */
export const centroid = (points) => [0, 1].map((axis) => points.reduce((sum, at) => sum + at[axis], 0) / points.length);

/** @param {Point[]} points */
export const length = (points) => points.slice(1).reduce((sum, at, index) => sum + distance(points[index], at), 0);

/** The first `reach` of a polyline. @param {Point[]} points @param {number} reach */
export function head(points, reach) {
  let left = Math.max(0, reach);
  for (let index = 1; index < points.length; index++) {
    const leg = distance(points[index - 1], points[index]);
    if (leg > left) return [...points.slice(0, index), between(points[index - 1], points[index], left / leg)];
    left -= leg;
  }
  return points;
}

/** @param {Point[]} points */
export const last = (points) => points[points.length - 1];

/** @param {Point[]} points @param {number} share */
export const along = (points, share) => last(head(points, share * length(points)));

/** @param {Point} at @param {Point[]} points */
export function distanceToLine(at, points) {
  const toLeg = (/** @type {Point} */ to, /** @type {number} */ index) => {
    const from = points[Math.max(0, index - 1)];
    const dot = (at[0] - from[0]) * (to[0] - from[0]) + (at[1] - from[1]) * (to[1] - from[1]);
    return distance(at, between(from, to, clamp(dot / (distance(from, to) ** 2 || 1), 0, 1)));
  };
  return Math.min(...points.map(toLeg));
}

/**
 * The item with the least `gap`, if that is at most `reach`.
 * @template Item @param {Item[]} items @param {(item: Item) => number} gap @param {number} [reach]
 */
export function nearest(items, gap, reach = Infinity) {
  let [best, least] = [/** @type {Item | undefined} */ (undefined), reach];
  for (const item of items) {
    const off = gap(item);
    if (off <= least) [best, least] = [item, off];
  }
  return best;
}

/** The middle and the size of a rectangle of cells. @param {number[]} rect */
export const extent = ([x, y, width, height]) => [
  [x + (width - 1) / 2, y + (height - 1) / 2],
  [width, height],
];

/** @param {number[]} rect `[left, top, width, height]` @param {number} margin */
export const grown = (rect, margin) => rect.map((value, index) => (index < 2 ? value - margin : value + 2 * margin));

/** The least rectangle that holds both. An empty one is nowhere. @param {number[]} one @param {number[]} other */
export function union(one, other) {
  if (!one[2] || !other[2]) return one[2] ? one : other;
  const corner = [0, 1].map((axis) => Math.min(one[axis], other[axis]));
  const end = (/** @type {number} */ axis) => Math.max(one[axis] + one[axis + 2], other[axis] + other[axis + 2]);
  return [...corner, ...corner.map((start, axis) => end(axis) - start)];
}
