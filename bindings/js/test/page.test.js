// Plays the installed package's example page in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

test("a person mines, builds and trains, and the AI beats them and says why", async (context) => {
  const root = new URL("..", import.meta.resolve("fieldcraft"));
  const server = createServer((request, response) => {
    const path = new URL(String(request.url), "http://127.0.0.1").pathname;
    response.setHeader("content-type", TYPES[extname(path)]).end(readFileSync(new URL(`.${path}`, root)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  context.after(() => browser.close().then(() => server.close()));
  const [page, faults] = [
    await browser.newPage({ viewport: { width: 1000, height: 1000 } }),
    /** @type {Error[]} */ ([]),
  ];
  page.on("pageerror", (error) => faults.push(error));
  await page.clock.install();
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await page.goto(`http://127.0.0.1:${port}/example/index.html?speed=50&doctrine=hard`);
  const status = page.locator("#status");
  await status.getByText("gold").waitFor();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 200));
  const board = (await page.locator("#board").boundingBox()) ?? { x: 0, y: 0 };
  const pixel = (/** @type {number} */ x, /** @type {number} */ y) =>
    /** @type {const} */ ([board.x + 15 * (x + 0.5), board.y + 15 * (y + 0.5)]);
  const goldAfter = (/** @type {number} */ wait) =>
    page.clock.runFor(wait).then(async () => parseInt(await status.innerText()));

  await page.getByRole("button", { name: "worker" }).click();
  assert.equal(await goldAfter(200), 100);
  await page.mouse.move(...pixel(5, 15));
  await page.mouse.down();
  await page.mouse.move(...pixel(13, 24));
  await page.mouse.up();
  await page.mouse.click(...pixel(3.5, 15.5), { button: "right" });
  const mined = await goldAfter(400);
  assert.ok(mined > 150, `${mined}`);
  await page.getByRole("button", { name: "barracks" }).click();
  await page.mouse.click(...pixel(10, 12));
  const gold = [mined];
  while (gold.length < 25) gold.push(await goldAfter(20));
  assert.ok(
    gold.some((amount, index) => amount < gold[index - 1]),
    `it is paid for: ${gold}`,
  );
  await goldAfter(2500);
  await page.getByRole("button", { name: "why" }).click();
  assert.match(await page.locator("#reasons").innerText(), /Wants:[^]*because/);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  for (let round = 0; round < 12 && !/wins/.test(await status.innerText()); round++) await page.clock.runFor(1000);
  assert.match(await status.innerText(), /The AI wins/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the replay").click()]);
  assert.deepEqual([download.suggestedFilename(), faults], ["ridge.replay", []]);
});
