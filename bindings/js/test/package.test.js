// Runs where the package has been installed. FIELDCRAFT_TARGET names the folder of the native build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { analyze, check, FieldcraftError, Opponent } from "fieldcraft";
import { Game } from "../example/game.js";
import { observe, play, seat } from "../example/plug.js";
import { ARCHER, RULES } from "../example/rules.js";
import { jobOn, rockyMap } from "./job.js";

const scratch = mkdtempSync(join(tmpdir(), "fieldcraft-"));
after(() => rmSync(scratch, { recursive: true }));
const native = (/** @type {string} */ program, /** @type {string[]} */ ...args) =>
  execFileSync(join(String(process.env.FIELDCRAFT_TARGET), program), args, { encoding: "utf8", maxBuffer: 1 << 28 });
const twoRooms = () =>
  analyze({
    width: 41,
    height: 21,
    passable: Array.from({ length: 861 }, (_, at) => at % 41 !== 20 || Math.abs(at / 41 - 10.5) < 1.5),
  });

/** @param {Opponent} opponent @param {Game} game @param {number} tick */
function playUntil(opponent, game, tick) {
  for (; game.tick < tick && game.winner === null; game.step()) play(opponent, game, 1);
}

test("a door is found, walked through and shut", () => {
  const analysis = twoRooms();
  assert.deepEqual(analysis.chokepoints[0].centre, [20, 10]);
  assert.equal(analysis.route([2, 10], [38, 10])?.length, 36);
  assert.match(String(analysis.brief([2, 10], [38, 10], { units: 8 })), /8 units/);
  assert.deepEqual(analysis.edit({ block: { rect: [20, 9, 1, 3] } }).chokepoints.removed, [0]);
  assert.deepEqual([analysis.route([2, 10], [38, 10]), analysis.chokepoints, analysis.components], [null, [], 2]);
});

test("every answer is the native library's, to the byte", () => {
  const job = jobOn(rockyMap(200, 7));
  writeFileSync(join(scratch, "job.json"), JSON.stringify(job));
  const { answers } = JSON.parse(native("examples/native", join(scratch, "job.json"), "0"));
  const analysis = analyze({ width: job.map.width, height: job.map.height, passable: job.map.values });
  /** @param {import("fieldcraft").Point[]} ends */
  function route([from, to]) {
    const found = analysis.placeAt(from) !== null && analysis.placeAt(to) !== null && analysis.route(from, to);
    return found ? [found.length, found.points] : null;
  }
  const opponent = seat(0, "fieldcraft");
  const ours = {
    places: analysis.places,
    routes: job.ends.map(route),
    brief: analysis.brief(job.ends[0][0], job.ends[0][1]),
    changes: job.edits.map((edit) => analysis.edit(edit)),
    chokepoints_after: analysis.chokepoints,
    routes_after: job.ends.map(route),
    orders: job.observations.map((observation) => opponent.decide(observation)),
    replay: [...opponent.replay()],
    save: [...opponent.save()],
    review: check(RULES),
  };
  assert.ok(ours.orders.flat().some((order) => order.task.do === "build") && ours.routes.some(Boolean));
  for (const [part, answer] of Object.entries(ours)) assert.deepEqual(answer, answers[part], part);
});

test("it beats an idle side, through a save, and its replay explains the game", () => {
  const [game, first] = [new Game(), seat(1, "fieldcraft")];
  playUntil(first, game, 500);
  const resumed = new Opponent(first.save());
  playUntil(resumed, game, 6000);
  assert.equal(game.winner, 1);
  writeFileSync(join(scratch, "game.replay"), resumed.replay(game.winner));
  const story = native("fieldcraft", "explain", join(scratch, "game.replay"));
  assert.equal(story.trim(), resumed.explain());
  assert.match(story, /because/);
});

test("it works for a goal, and leaves alone what is reserved", () => {
  const [game, opponent] = [new Game(), seat(1, "fieldcraft:motivations=off")];
  const worker = [...game.pieces.values()].filter((it) => it.side === 1)[1];
  opponent.instruct({ do: "reserve_units", units: [worker.id] });
  opponent.instruct({ do: "reserve_stock", amounts: [100] });
  opponent.instruct({ do: "goal", units: [[ARCHER, 2]] });
  for (const at = worker.at; game.tick < 2500; assert.ok(game.gold[1] >= 100 && worker.at === at))
    playUntil(opponent, game, game.tick + 1);
  assert.equal([...game.pieces.values()].filter((it) => it.kind === ARCHER).length, 2);
});

test("bad input is our error, and changes nothing", () => {
  const [analysis, opponent, seen] = /** @type {any[]} */ ([twoRooms(), seat(0, "easy"), observe(new Game(), 0)]);
  const [loose, before] = [/** @type {any} */ ({ analyze, check, Opponent }), opponent.save()];
  const freed = new Opponent(before.buffer);
  freed.free();
  freed.free();
  const withUnit = (/** @type {object} */ fields) => () =>
    opponent.decide({ ...seen, units: [{ ...seen.units[0], ...fields }] });
  /** @type {[() => unknown, RegExp][]} */
  const cases = [
    [() => loose.analyze(), /whole numbers/],
    [() => loose.analyze({ width: 2, height: 2, passable: [1, 1, 1] }), /2 × 2/],
    [() => loose.analyze({ width: 1, height: 1, passable: [NaN] }), /passable\[0\]/],
    [() => loose.analyze({ width: 5000, height: 5000, passable: new Uint8Array(25e6) }), /limit/],
    [() => loose.analyze({ width: 1, height: 1, passable: [1], profil: "x" }), /profil/],
    [() => analysis.route([2, 10]), /to must be/],
    [() => analysis.route([NaN, 10], [3, 3]), /start/],
    [() => analysis.route([20, 2], [3, 3]), /wall/],
    [() => analysis.route([2, 2], [3, 3], { radius: -1 }), /radius/],
    [() => analysis.route([2, 2], [3, 3], { radious: 1 }), /radious/],
    [() => analysis.edit({ blok: {} }), /blok/],
    [() => analysis.brief([2, 2], [99, 3]), /off the map/],
    [() => analysis.setEnemies([{ at: [1, 1], sight: -1, range: 1 }]), /sight/],
    [() => loose.check({ kinds: [{ made_by: [7] }] }), /7|hit_points/],
    [() => new loose.Opponent(new Uint8Array(9)), /saved opponent/],
    [() => seat(2, "easy"), /no player 2/],
    [() => seat(0, "eazy"), /not one of/],
    [() => opponent.decide(null), /object/],
    [() => opponent.decide({ ...seen, units: [null] }), /units\[0\]/],
    [() => opponent.decide({ ...seen, reports: [{ unit: 1, status: "late" }] }), /late/],
    [() => opponent.decide({ ...seen, stock: [] }), /stock/],
    [withUnit({ kind: 99 }), /no kind 99/],
    [withUnit({ owner: NaN }), /owner is NaN/],
    [withUnit({ position: [NaN, 1] }), /position\[0\] is NaN/],
    [withUnit({ id: undefined }), /units\[0\] has no id/],
    [() => freed.save(), /freed/],
    [withUnit({ hit_points: 1.5 }), /units\[0\].hit_points/],
    [withUnit({ hitpoints: 1 }), /hitpoints/],
    [withUnit({ position: [1e9, 0] }), /off the map/],
    [() => opponent.instruct({ do: "hold", at: [-9, 0] }), /off the map/],
    [() => opponent.giveOrders({ version: 1, groups: [] }), /groups/],
    [() => opponent.explain({ unit: 77 }), /no unit 77/],
    [() => opponent.replay(5), /no team 5/],
  ];
  for (const [call, message] of cases)
    assert.throws(call, (error) => error instanceof FieldcraftError && message.test(error.message), String(call));
  assert.deepEqual([opponent.save(), analysis.chokepoints.length], [before, 1]);
});

test("an observation means the same as numbers and as JSON", () => {
  const [packed, plain] = [seat(0, "easy"), seat(0, "easy")];
  const seen = observe(new Game(), 0);
  Object.assign(seen.units?.[1] ?? {}, {
    velocity: [0.1, 0.2],
    carrying: 0,
    progress: 0.25,
    captured: 0.5,
    inside: 1,
    absent: true,
    cooldown: 3,
    amount: 4,
  });
  packed.decide(seen);
  plain.decide({ ...seen, units: seen.units?.map((unit) => ({ ...unit, activity: null })) });
  assert.deepEqual(packed.save(), plain.save());
});

test("the example's glue is short", () => {
  assert.ok(
    readFileSync(new URL("../example/plug.js", import.meta.url), "utf8")
      .trim()
      .split("\n").length <= 60,
  );
});

test("the manual's program runs", () => {
  const manual = readFileSync(String(process.env.FIELDCRAFT_MANUAL), "utf8");
  const program = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map((block) => block[1]).join("\n");
  writeFileSync("manual.mjs", program);
  assert.match(execFileSync(process.execPath, ["manual.mjs"], { encoding: "utf8" }), /gather[^]*because/);
});
