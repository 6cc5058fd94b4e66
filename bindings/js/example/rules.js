// The rules of Ridge, a small RTS. A tick is a tenth of a second.

export const [HALL, WORKER, BARRACKS, SPEARMAN, ARCHER, MINE] = [0, 1, 2, 3, 4, 5];

const square = (/** @type {number} */ side) => ({ rectangle: { width: side, height: side } });
const body = { footprint: { circle: { radius: 0.4 } }, sight: 9, reach: 0.5 };

/** @satisfies {import("fieldcraft").Rules} */
export const RULES = {
  resources: ["gold"],
  ticks_per_second: 10,
  aim: "destroy_buildings",
  friends_pass: true,
  kinds: [
    { name: "hall", hit_points: 600, footprint: square(3), depot: true },
    {
      name: "worker",
      hit_points: 25,
      ...body,
      speed: 0.3,
      cost: [50],
      build_time: 80,
      made_by: [HALL],
      gathering: { load: 10, load_time: 30 },
    },
    { name: "barracks", hit_points: 300, footprint: square(3), cost: [120], build_time: 200, made_by: [WORKER] },
    {
      name: "spearman",
      hit_points: 80,
      ...body,
      speed: 0.32,
      cost: [60],
      build_time: 90,
      made_by: [BARRACKS],
      weapon: { damage: [9], cooldown: 10, range: 0.6 },
    },
    {
      name: "archer",
      hit_points: 40,
      ...body,
      speed: 0.3,
      cost: [70],
      build_time: 100,
      made_by: [BARRACKS],
      weapon: { damage: [7], cooldown: 12, range: 6 },
    },
    { name: "mine", hit_points: 1, footprint: square(2), deposit: { resource: 0, slots: 6 } },
  ],
};
