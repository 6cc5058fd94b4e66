// Times a brush stroke and a scrub as the user feels them: from the input event to the frame that shows the result.
//
// The CPU time of the server and of all Chromium's processes is given too, since it depends far less on other load.
// It is read from /proc, so this needs Linux.
//
// It also plays a fight of 200 units a side, and counts its frames.
//
// Usage: node browser/benchmark.js MAP...

import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { resolve } from "node:path";
import { LAPTOP, User, fieldcraft, launchBrowser, start } from "./rig.js";

const STROKES = 20;
const SEEKS = 60;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

const MS_PER_CLOCK_TICK = 10;

/** @typedef {{ wall: number, cpu: number }} Timing in milliseconds */
/** @typedef {(event: string, act: () => Promise<unknown>) => Promise<Timing>} Timer */

/** @param {string} name @param {Timing[]} times */
function report(name, times) {
  const sorted = times.map(({ wall }) => wall).toSorted((one, other) => one - other);
  const cpu = times.reduce((sum, time) => sum + time.cpu, 0) / times.length;
  const at = (/** @type {number} */ share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0);
  console.log(
    `| ${name} | ${times.length} | ${Number.isNaN(cpu) ? "" : cpu.toFixed(0)} | ${at(0.5)} | ${at(0.95)} | ${at(1)} |`,
  );
}

/** Milliseconds from the next `event` until all work is done and its frame has been handed to the screen. @param {User} user @param {string} event @param {() => Promise<unknown>} act */
async function timed(user, event, act) {
  const watch = await user.page.evaluateHandle(
    (type) => ({
      time: new Promise((done) => {
        const begin = (/** @type {Event} */ { timeStamp }) => {
          const observer = new MutationObserver(() => {
            if (document.body.ariaBusy !== "false") return;
            observer.disconnect();
            // A task set in a frame's callback runs after that frame is painted.
            setTimeout(() => done(performance.now() - timeStamp));
          });
          observer.observe(document.body, { attributes: true });
        };
        addEventListener(type, begin, { once: true, capture: true });
      }),
    }),
    event,
  );
  await act();
  return Number(await watch.evaluate(({ time }) => time));
}

/** Milliseconds of CPU time used so far. @param {import("playwright-core").CDPSession} chromium @param {number | undefined} server its process id */
async function cpuTime(chromium, server) {
  const { processInfo } = await chromium.send("SystemInfo.getProcessInfo");
  const [user, system] = readFileSync(`/proc/${server}/stat`, "utf8").split(") ")[1].split(" ").slice(11).map(Number);
  return processInfo.reduce((sum, part) => sum + 1000 * part.cpuTime, MS_PER_CLOCK_TICK * (user + system));
}

/** @param {import("playwright-core").Browser} browser @param {string} file @param {(user: User, time: Timer) => Promise<void>} measure */
async function withTable(browser, file, measure) {
  const [server, user] = [await start("serve", file), new User(await browser.newPage({ viewport: LAPTOP }))];
  try {
    await user.visit(server.url);
    const chromium = await browser.newBrowserCDPSession();
    await measure(user, async (event, act) => {
      const before = await cpuTime(chromium, server.pid);
      const wall = await timed(user, event, act);
      return { wall, cpu: (await cpuTime(chromium, server.pid)) - before };
    });
    if (user.faults.length > 0) throw new Error(user.faults.join("\n"));
  } finally {
    await Promise.all([user.page.close(), server.stop()]);
  }
}

/** Each stroke is a wall 20 cells long that starts in the middle of a place. @param {User} user @param {Timer} time @param {Point[]} centres */
async function timeStrokes(user, time, centres) {
  const { mouse } = user.page;
  const times = [];
  await user.press("Wall");
  for (const [x, y] of centres) {
    const [from, to] = await user.pixelsOf([
      [x, y],
      [x + 16, y + 12],
    ]);
    await mouse.move(...from);
    times.push(await time("pointerdown", () => mouse.down()));
    times.push(await time("pointermove", () => mouse.move(...to)));
    await mouse.up();
    await user.settle();
  }
  return times;
}

/** @param {User} user @param {Timer} time */
async function timeSeeks(user, time) {
  const ticks = Number(await user.control("Tick").getAttribute("max"));
  await user.set("Fog of", "fieldcraft (player 0)");
  /** @type {Timing[][]} */
  const thirds = [[], [], []];
  for (let seek = 1; seek <= SEEKS; seek++) {
    const share = (seek * GOLDEN_RATIO) % 1;
    thirds[Math.floor(3 * share)].push(
      await time("input", () => user.control("Tick").fill(String(Math.round(share * ticks)))),
    );
  }
  ["first", "middle", "last"].forEach((third, index) =>
    report(`Seek to the ${third} third of ${ticks} ticks`, thirds[index]),
  );
}

/** Sends 200 against 200, and times frames and orders in the thick of the fight. @param {User} user @param {number} game */
async function timePlay(user, game) {
  const { page } = user;
  await user.tab("Play");
  await user.control("Game").selectOption({ index: game === 5 ? 0 : 1 });
  await user.set("Opponent", "rush");
  await user.set("Starting army", 200);
  await user.press("Start the game");
  await user.press("Army");
  await user.set("Game speed", "4×");
  const isFighting = (/** @type {import("playwright-core").Response} */ answer) =>
    answer.text().then((words) => (words.match(/"owner":1,/g)?.length ?? 0) > 60 && words.includes('"shots":[[['));
  await page.waitForResponse(isFighting, { timeout: 120_000 });
  await user.set("Game speed", "1×");
  await page.locator("#board").press("-");
  const watched = page.evaluate(async () => {
    const [context, times] = [CanvasRenderingContext2D.prototype, /** @type {number[]} */ ([])];
    const [{ reset }, orders, marks] = [context, /** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    addEventListener("pointerup", ({ timeStamp }) => orders.push(timeStamp), { capture: true });
    context.reset = function () {
      reset.call(this);
      if (this.canvas.id !== "marks") return;
      times.push(performance.now());
      for (const time of orders.splice(0)) setTimeout(() => marks.push(performance.now() - time));
    };
    await new Promise((done) => setTimeout(done, 8000));
    return { frames: times.slice(1).map((time, index) => time - times[index]), marks };
  });
  const [[x, y], waits] = [(await user.pixelsOf(await user.cornersOfTheView()))[0], /** @type {Timing[]} */ ([])];
  for (let order = 0; order < 12; order++) {
    await page.locator("#board").press("a");
    waits.push({ wall: await timed(user, "pointerup", () => page.mouse.click(x + 400 + order, y + 250)), cpu: NaN });
    await page.locator("#board").press(order % 2 ? "ArrowLeft" : "ArrowRight");
    await page.waitForTimeout(400);
  }
  const { frames, marks } = await watched;
  const rate = (1000 * frames.length) / frames.reduce((sum, gap) => sum + gap, 0);
  report(
    `Game ${game}: a frame, at ${rate.toFixed(0)} a second`,
    frames.map((wall) => ({ wall, cpu: NaN })),
  );
  report(
    `Game ${game}: an order's mark`,
    marks.map((wall) => ({ wall, cpu: NaN })),
  );
  report(`Game ${game}: the units have the order`, waits);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: resolve(process.env.SCREENSHOTS, `game-${game}.png`) });
}

const browser = await launchBrowser();
console.log("| Action | Times | Mean CPU, ms | Median wait, ms | 95th percentile | Worst |\n|---|---|---|---|---|---|");
/** @type {Record<string, Timing[]>} */
const strokes = { "Brush, places follow": [], "Brush, places and a route follow": [] };
for (const map of process.argv.slice(2).map((path) => resolve(path))) {
  /** @type {Analysis} */
  const { places } = JSON.parse(fieldcraft("analyze", map, "--json"));
  const centres = places
    .toSorted((one, other) => other.area - one.area)
    .slice(0, STROKES)
    .map((place) => place.centre);
  await withTable(browser, map, async (user, time) => {
    const [plain, routed] = Object.values(strokes);
    plain.push(...(await timeStrokes(user, time, centres.slice(0, centres.length / 2))));
    await user.set("Route", true);
    routed.push(...(await timeStrokes(user, time, centres.slice(centres.length / 2))));
  });
}
for (const [name, times] of Object.entries(strokes)) if (times.length > 0) report(name, times);
fieldcraft("play", "--game", "3", "--player", "fieldcraft", "--player", "fieldcraft", "--replay", "game.replay");
await withTable(browser, "game.replay", timeSeeks);
for (const game of [3, 5]) await withTable(browser, "highlands", (user) => timePlay(user, game));
console.log(`\nChromium ${browser.version()}, load average ${loadavg()[0].toFixed(1)}`);
await browser.close();
