// Times a brush stroke and a scrub as the user feels them: from the input event to the frame that shows the result.
//
// Usage: node browser/benchmark.js MAP...

import { loadavg } from "node:os";
import { resolve } from "node:path";
import { LAPTOP, User, fieldcraft, launchBrowser, start } from "./rig.js";

const STROKES = 20;
const SEEKS = 60;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** @param {string} name @param {number[]} times */
function report(name, times) {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (/** @type {number} */ share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0);
  console.log(`| ${name} | ${times.length} | ${at(0.5)} | ${at(0.95)} | ${at(1)} |`);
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

/** @param {import("playwright-core").Browser} browser @param {string} file @param {(user: User) => Promise<void>} measure */
async function withTable(browser, file, measure) {
  const [server, user] = [await start("serve", file), new User(await browser.newPage({ viewport: LAPTOP }))];
  try {
    await user.visit(server.url);
    await measure(user);
    if (user.faults.length > 0) throw new Error(user.faults.join("\n"));
  } finally {
    await Promise.all([user.page.close(), server.stop()]);
  }
}

/** Each stroke is a wall 20 cells long that starts in the middle of a place. @param {User} user @param {Point[]} centres */
async function timeStrokes(user, centres) {
  const { mouse } = user.page;
  const times = [];
  await user.press("Wall");
  for (const [x, y] of centres) {
    const [from, to] = await user.pixelsOf([
      [x, y],
      [x + 16, y + 12],
    ]);
    await mouse.move(...from);
    times.push(await timed(user, "pointerdown", () => mouse.down()));
    times.push(await timed(user, "pointermove", () => mouse.move(...to)));
    await mouse.up();
    await user.settle();
  }
  return times;
}

/** @param {User} user */
async function timeSeeks(user) {
  const ticks = Number(await user.control("Tick").getAttribute("max"));
  await user.set("Fog of", "fieldcraft (player 0)");
  /** @type {number[][]} */
  const thirds = [[], [], []];
  for (let seek = 1; seek <= SEEKS; seek++) {
    const share = (seek * GOLDEN_RATIO) % 1;
    thirds[Math.floor(3 * share)].push(
      await timed(user, "input", () => user.control("Tick").fill(String(Math.round(share * ticks)))),
    );
  }
  ["first", "middle", "last"].forEach((third, index) =>
    report(`Seek to the ${third} third of ${ticks} ticks`, thirds[index]),
  );
}

const browser = await launchBrowser();
console.log("| Action | Times | Median, ms | 95th percentile | Worst |\n|---|---|---|---|---|");
/** @type {Record<string, number[]>} */
const strokes = { "Brush, places follow": [], "Brush, places and a route follow": [] };
for (const map of process.argv.slice(2).map((path) => resolve(path))) {
  /** @type {Analysis} */
  const { places } = JSON.parse(fieldcraft("analyze", map, "--json"));
  const centres = places
    .toSorted((one, other) => other.area - one.area)
    .slice(0, STROKES)
    .map((place) => place.centre);
  await withTable(browser, map, async (user) => {
    const [plain, routed] = Object.values(strokes);
    plain.push(...(await timeStrokes(user, centres.slice(0, centres.length / 2))));
    await user.set("Route", true);
    routed.push(...(await timeStrokes(user, centres.slice(centres.length / 2))));
  });
}
for (const [name, times] of Object.entries(strokes)) if (times.length > 0) report(name, times);
fieldcraft("play", "--game", "3", "--player", "fieldcraft", "--player", "fieldcraft", "--replay", "game.replay");
await withTable(browser, "game.replay", timeSeeks);
console.log(`\nChromium ${browser.version()}, load average ${loadavg()[0].toFixed(1)}`);
await browser.close();
