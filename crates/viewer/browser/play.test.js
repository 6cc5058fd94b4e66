// A person plays the AI.

import assert from "node:assert/strict";
import { centroid, distance, nearest } from "../page/geometry.js";
import { unpack } from "../page/packet.js";
import { User, start } from "./rig.js";
import { story } from "./story.js";

/** Starts a game, pauses it, and listens in on the server's answers to know where things are. @param {User} user @param {Record<string, string | number>} choices */
async function begin(user, choices) {
  const heard = /** @type {GameFacts & GameFrame & {deposits: Piece[]}} */ ({});
  await user.page.route("**/call", async (route) => {
    const response = await route.fetch();
    const { body } = unpack(Uint8Array.from(await response.body()).buffer);
    if (body.desk) Object.assign(heard, body, { deposits: body.deposits ?? heard.deposits });
    await route.fulfill({ response });
  });
  await user.tab("Play");
  for (const [label, value] of Object.entries(choices)) await user.set(label, value);
  await user.press("Start the game");
  await user.press("Pause");
  await user.set("Game speed", "16×");
  const own = (/** @type {string} */ name) =>
    heard.units.filter((unit) => unit.owner === 0 && heard.rules.kinds[unit.kind].name === name);
  const playUntil = async (/** @type {() => boolean} */ isDone, ticks = 1500) => {
    const limit = heard.tick + ticks;
    await user.press("Resume");
    while (!isDone() && heard.tick < limit) await user.page.waitForTimeout(30);
    await user.press("Pause");
    assert.ok(isDone(), `${isDone} by tick ${heard.tick}`);
  };
  return { heard, own, playUntil };
}

/** @param {Point} at @param {Point} by */
const moved = (at, by) => at.map((value, axis) => value + by[axis]);

story("serve invites a first game, which ends in a replay with the opponent's reasons", async (user) => {
  const own = await start("serve");
  try {
    await user.visit(own.url);
    assert.match(await user.read("New game"), /Play the AI/);
    await user.set("Game", "Game 3: marines");
    await user.set("Opponent", "hard");
    await user.press("Start the game");
    await user.set("Game speed", "16×");
    await user.page.getByText(/Your .* is under attack/).waitFor({ timeout: 180_000 });
    await user.page.getByText(/You lose against hard.*reasons/).waitFor({ timeout: 180_000 });
    await user.set("Tick", 1000);
    assert.equal(await user.control("Thoughts of").inputValue(), "hard");
    assert.match(await user.read("Latest decisions"), /because/);
    await user.reload();
    assert.match(await user.read("Game"), /Won by hard/);
    await user.tab("Play");
    assert.match(await user.read("Last game"), /You lose/);
  } finally {
    await own.stop();
  }
});

story(
  "gathers, builds, queues, rallies and recalls a group, and the game outlasts a reload and a file",
  async (user) => {
    const { heard, own, playUntil } = await begin(user, { Opponent: "idle" });
    const [{ keyboard, mouse }, centre] = [user.page, own("town_centre")[0].position];
    assert.ok(heard.units.every((unit) => unit.owner !== 1));
    await user.drag(...(await user.cornersOfTheView()));
    assert.match(await user.read("Selection"), /6 × villager/);
    await user.press("Idle workers");
    await keyboard.press("Shift+Digit1");
    const berries = heard.deposits.filter((each) => heard.rules.kinds[each.kind].name === "berries");
    await user.click(nearest(berries, (each) => distance(each.position, centre))?.position ?? [], "right");
    assert.match(await user.textOf("#legend"), /Order/);
    await playUntil(() => heard.stock[0] > 300);

    await user.click(centre);
    assert.ok(await user.button("Town phase").isDisabled());
    for (let count = 0; count < 3; count++) await user.press("Villager");
    await user.button("villager ✕").last().click();
    const rally = moved(centre, [0, -10]);
    await user.click(rally, "right");
    await playUntil(() => own("villager").filter((each) => distance(each.position, rally) < 3).length === 2);
    assert.equal(own("villager").length, 8);

    await keyboard.press("Digit1");
    await user.press("House");
    await mouse.move(...(await user.pixelsOf([centre]))[0]);
    await user.settle();
    assert.equal(heard.site_fault, "something stands there");
    const site = moved(centre, [0, 9]);
    await user.click(site);
    await playUntil(() => own("house").some((house) => !house.unfinished));
    assert.match(await user.textOf("#dock"), /population 11 of 30/);

    const [before, [scale, left]] = [await user.textOf("#dock"), await user.view()];
    await user.page.getByLabel("Minimap").click({ position: { x: 150, y: 20 } });
    await user.settle();
    assert.ok(left - (await user.view())[1] > 50 * scale);
    assert.equal((await user.colourAt("marks", centroid(await user.cornersOfTheView())))[3], 255, "fog hides it");
    await user.reload();
    assert.equal(await user.textOf("#dock"), before);
    const saved = await user.download("Save game");
    await user.press("Resign");
    await user.press("Yes, resign");
    assert.match(await user.read("Game"), /Won by idle/);
    await user.upload("Open…", saved);
    assert.equal(await user.textOf("#dock"), before);
    await keyboard.press("Digit1");
    await user.settle();
    assert.match(await user.read("Selection"), /6 × villager/);

    const savedAt = heard.tick;
    await playUntil(() => heard.tick > savedAt + 20);
    const later = await user.textOf("#dock");
    await user.upload("Open…", saved);
    await user.press("Bring it back");
    assert.ok(later !== before && (await user.textOf("#dock")) === later);
  },
);

story("hands a group and the economy to the AI, beside an ally, and takes them back", async (user) => {
  const { heard, own, playUntil } = await begin(user, { Opponent: "idle", "Your ally": "easy" });
  const [centre, scout] = [own("town_centre")[0].position, () => own("scout")[0].position];
  const [bend, post] = [moved(centre, [-9, -9]), moved(centre, [9, -9])];
  assert.ok(heard.units.some((unit) => unit.owner === 2));
  await user.set("The AI runs my economy", true);
  await user.press("Army");
  await user.control("Task").press("h");
  await user.set("Purpose", "watch the north");
  await user.press("Hand over the selection");
  await user.press("Zoom out");
  await user.drag(moved(centre, [-9, 2]), bend, post);
  assert.match(await user.read("Command by intent"), /3 units to hold .*: watch the north/);
  await playUntil(() => distance(scout(), post) < 6 && own("villager").length > 7);
  assert.match(await user.read("Command by intent"), /because/);

  await user.press("Take back");
  await user.set("The AI runs my economy", false);
  assert.doesNotMatch(await user.read("Command by intent"), /Take back/);
  await user.click(bend, "right");
  const tick = heard.tick;
  await playUntil(() => heard.tick > tick + 300);
  const count = own("villager").length;
  await playUntil(() => heard.tick > tick + 700);
  assert.ok(distance(scout(), bend) < 3 && own("villager").length === count);
  assert.ok(distance(own("spearman")[0].position, own("spearman")[1].position) > 0.5, "they do not stand on one spot");
});

story("a game is kept while it runs, for another server to go on with", async (user) => {
  await user.tab("Play");
  await user.press("Start the game");
  await user.page.getByText(/time 0:0[1-9]/).waitFor();
  // The first file is whole by the time that the second is begun.
  for (let count = 0; count < 2; count++) {
    const kept = user.page.waitForResponse((it) => Boolean(it.request().postDataBuffer()?.includes("keep_running")));
    await user.page.evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 30_000;
    });
    await kept;
  }
  const [next, later] = [await start("serve", "three-passes"), new User(await user.page.context().newPage())];
  try {
    await later.visit(next.url);
    await later.tab("Play");
    assert.match(await later.textOf("#dock"), /time (?!0:00)/);
  } finally {
    await next.stop();
  }
});
