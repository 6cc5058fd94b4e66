// Nothing is lost: to a reload, a restart, a wrong file or a slip of the brush.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fieldcraft, inRepository, scratch, sketchThreeAxes, start } from "./rig.js";
import { sample, story } from "./story.js";

/** @typedef {import("./rig.js").User} User */

const RIVER = inRepository("crates/formats/maps/river.png");

/** @param {User} user */
const analysis = async (user) => JSON.parse(readFileSync(await user.download("JSON"), "utf8"));

/** @param {User} user @param {Point} cell */
async function groundAt(user, cell) {
  await user.press("Inspect");
  await user.click(cell);
  return (await user.read("Facts")).match(/Cell \(.*\)\s+(\w+)/)?.[1];
}

/** @param {User} user */
async function doSomeWork(user) {
  await user.set("Profile", "infantry");
  await user.set("Scale, in cells", 5);
  await user.press("Slow ground");
  await user.set("Kind of ground", "mud");
  await user.drag([98, 30], [104, 30]);
  await user.tab("Routes");
  await user.click([30, 60]);
  await user.set("Avoid fire", 3);
  await user.tab("Command");
  await sketchThreeAxes(user);
  await user.set("Every unit is a", "tank");
}

/** What each tab shows of the work. @param {User} user */
async function work(user) {
  await user.tab("Command");
  const orders = [await user.read("As understood"), await user.control("Every unit is a").inputValue()];
  await user.tab("Routes");
  const routes = [await user.read("Route"), await user.read("Personality"), await user.colourAt("marks", [30, 60])];
  await user.tab("Terrain");
  return [orders, routes, await analysis(user)];
}

story("work survives a reload, a restart on another port, and a trip through its file", async (user) => {
  let own = await start("serve", "three-passes");
  try {
    await user.visit(own.url);
    await doSomeWork(user);
    const done = await work(user);
    await user.reload();
    assert.deepEqual(await work(user), done);
    const project = await user.download("Save project");
    const { places, chokepoints, profile } = JSON.parse(fieldcraft("analyze", project, "--json", "--outlines"));
    assert.deepEqual([places, chokepoints, profile], [done[2].places, done[2].chokepoints, "infantry"]);

    await own.stop();
    own = await start("serve", "three-passes");
    await user.visit(own.url);
    assert.match(await user.textOf("#notice"), /as you left it/);
    assert.deepEqual(await work(user), done);
    await user.press("Undo");
    assert.notDeepEqual(await work(user), done);
    await user.upload("Open…", project);
    assert.deepEqual(await work(user), done);
  } finally {
    await own.stop();
  }
});

story(
  "a picture or a map replaces work only by leave or with a way back, and a traced picture is kept",
  async (user) => {
    await doSomeWork(user);
    const done = await work(user);
    const photo = join(scratch, "photo.jpg");
    await user.page.screenshot({ path: photo, type: "jpeg" });
    for (const file of [RIVER, photo]) {
      await user.upload("Open…", file);
      assert.match(await user.textOf("#notice"), /would replace your work/);
      assert.match(await user.read("Map"), /three-passes/);
    }
    await user.press("Paint over it as a picture");
    assert.match(await user.read("Map"), /photo/);
    const traced = await user.colourAt("ground", [100, 3]);
    await user.press("Bring it back");
    assert.deepEqual(await work(user), done);
    await user.press("Redo");
    await user.reload();
    assert.deepEqual(await user.colourAt("ground", [100, 3]), traced);
    assert.ok(traced[3] === 255 && traced[0] < 200, `the page's dark header shows through: ${traced}`);
    await user.set("Bundled maps", "river");
    for (let step = 0; step < 2; step++) await user.press("Undo");
    assert.deepEqual(await work(user), done);
  },
);

story("slow ground spares walls and the profile, and an export holds it or says that it cannot", async (user) => {
  const wall = await groundAt(user, [64, 28]);
  await user.press("Slow ground");
  await user.drag([48, 28], [80, 28]);
  assert.deepEqual([await groundAt(user, [64, 28]), await groundAt(user, [49, 28])], [wall, "swamp"]);
  assert.equal(await user.control("Profile").inputValue(), "default");
  await user.set("Profile", "flying");
  await user.press("Moving AI map");
  assert.match(await user.textOf("#notice"), /has no .*forest/);
  await user.upload("Open…", await user.download("Export without them"));
  assert.deepEqual([await groundAt(user, [64, 28]), await groundAt(user, [49, 28])], ["wall", "swamp"]);
});

story("painted rooms are the regions that analyze finds, and keep their ids through undo and redo", async (user) => {
  await user.drop("blank.map", `type octile\nheight 48\nwidth 64\nmap\n${`${".".repeat(64)}\n`.repeat(48)}`);
  await user.press("Wall");
  await user.set("Brush radius", 0.5);
  for (let x = 16; x < 64; x += 16) await user.drag([x, 0], [x, 47]);
  for (let y = 8; y < 48; y += 8) await user.drag([0, y], [63, y]);
  await user.press("Erase");
  await user.set("Brush radius", 1);
  for (const y of [4, 20]) await user.drag([8, y], [56, y]);
  const painted = await analysis(user);
  const { places } = JSON.parse(fieldcraft("analyze", await user.download("Moving AI map"), "--json", "--outlines"));
  assert.deepEqual(painted.places, places);
  assert.match(await user.read("Map"), /24 regions/);
  await user.press("Undo");
  await user.press("Redo");
  assert.deepEqual(await analysis(user), painted);
});

story("a map can be read again with other flags, and a scale that was given stays", async (user) => {
  const own = await start("serve", "three-passes", "--scale=2");
  try {
    await user.visit(own.url);
    await user.set("Profile", "infantry");
    const { places } = JSON.parse(fieldcraft("analyze", "three-passes", "--scale=2", "--profile=infantry", "--json"));
    assert.equal((await analysis(user)).places.length, places.length);
    assert.equal(await user.control("Scale, in cells").inputValue(), "2");
    await user.upload("Open…", inRepository("docs/examples/keep.tmx"));
    const guessed = await user.read("Map");
    await user.press("Read it another way…");
    await user.set("--cells-per-tile", "2");
    await user.press("Open");
    assert.notEqual(await user.read("Map"), guessed);
    await user.reload();
    await user.upload("Read it another way…", inRepository("docs/examples/keep.tmx"));
    await user.press("Open");
    assert.equal(await user.read("Map"), guessed);
  } finally {
    await own.stop();
  }
});

story("an enemy that cannot count is refused with the reason, and removing them all can be undone", async (user) => {
  await user.tab("Routes");
  await user.click([64, 28]);
  assert.match(await user.textOf("#notice"), /No enemy can stand there/);
  await user.press("Dismiss");
  await user.press("Zoom in");
  // The ground here has a rock or two.
  for (let spot = 0; spot < 90; spot++) await user.click([28 + 2 * (spot % 9), 24 + 2 * Math.floor(spot / 9)]);
  assert.match(await user.textOf("#notice"), /at most 64 enemies/);
  await user.press("Remove all enemies");
  assert.equal((await user.colourAt("marks", [28, 24]))[3], 0);
  await user.press("Undo");
  assert.equal((await user.colourAt("marks", [28, 24]))[3], 255);
});

story("each bad file is refused with its true cause, and a good one clears the error", async (user) => {
  /** @type {[string, string | Buffer, RegExp][]} */
  const cases = [
    ["rooms.map.gz", gzipSync(readFileSync(sample("rooms.map"))), /compressed.*unpack/],
    ["legend.toml", readFileSync(sample("legend.toml")), /a legend opens with its PNG/],
    ["yard.tsx", readFileSync(sample("yard.tsx")), /together with its map/],
    ["empty.map", "", /empty/],
    ["cut.fieldcraft", readFileSync(sample("project-1.fieldcraft")).subarray(0, 300), /not a sound project/],
    ["old.game", "junk", /not a sound saved game/],
    ["photo.jpg", "junk", /no picture/],
  ];
  for (const [name, content, cause] of cases) {
    writeFileSync(join(scratch, name), content);
    await user.upload("Open…", join(scratch, name));
    assert.match(await user.textOf("#notice"), cause);
  }
  await user.upload("Open…", sample("project-1.fieldcraft"));
  assert.ok(await user.page.locator("#notice").isHidden());
  await user.tab("Command");
  assert.match(await user.read("Forces"), /enemies at \(84, 40\)/);
});
