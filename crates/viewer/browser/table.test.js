// Terrain, routes, sketched orders, the coach and replays, from end to end.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { PHONE, fieldcraft, inRepository, scratch, sketchThreeAxes, start } from "./rig.js";
import { fightToTheEnd, sample, story } from "./story.js";

const MARKUP = "<img src=x onerror=alert(1)>";

/** The route's figure in a row of the Routes tab. @param {User} user @param {string} row */
const figure = async (user, row) => Number((await user.read("Route")).match(new RegExp(`${row}\\s+([\\d.]+)`))?.[1]);

/** @typedef {import("./rig.js").User} User */

story("terrain: pans, zooms, and gives the facts of what is clicked", async (user) => {
  const [scale, left] = await user.view();
  await user.drag([30, 40], [40, 40]);
  assert.ok(Math.abs((await user.view())[1] - left - 10 * scale) < 2);
  await user.page.mouse.wheel(0, -100);
  await user.page.waitForFunction(
    (old) => parseFloat(document.getElementById("board")?.dataset.view ?? "") > old,
    scale,
  );
  await user.press("Fit the map");
  const { chokepoints } = JSON.parse(fieldcraft("analyze", "three-passes", "--json"));
  const { id, centre, width } = chokepoints[0];
  await user.click(centre);
  assert.match(await user.read("Facts"), new RegExp(`Chokepoint ${id}\\s+Width\\s+${width.toFixed(1)}`));
  await user.click([20, 13]);
  assert.match(await user.read("Facts"), /Region R\d+[^]*forest, unrestricted/);
  await user.set("Profile", "infantry");
  assert.match(await user.read("Facts"), /forest, restricted/);
  await user.set("Method", "hull-voronoi");
  assert.match(await user.textOf("#legend"), /Convex hull/);
});

story("terrain: every layer can be switched on and off", async (user) => {
  await user.set("Profile", "infantry");
  const layers = {
    Overlay: "Restricted",
    Clearance: "Clearance",
    Places: "Corridor",
    Chokepoints: "Chokepoint",
    Route: "Route",
    Avenues: "Avenue",
    Ambushes: "Ambush",
    Sight: "Seen by",
    Fire: "Under fire",
  };
  for (const [layer, key] of Object.entries(layers)) {
    for (const isOn of [true, false]) {
      await user.set(layer, isOn);
      assert.equal((await user.textOf("#legend")).includes(key), isOn, layer);
    }
  }
});

story("terrain: places and the route follow the brush, undo takes it back, and exports hold it", async (user) => {
  const exported = async () => JSON.parse(readFileSync(await user.download("JSON"), "utf8"));
  const [untouched, open] = [await exported(), await user.colourAt("ground", [64, 41])];
  await user.set("Route", true);
  await user.press("Wall");
  for (const y of [13, 40, 67]) await user.drag([64, y - 6], [64, y + 6]);
  assert.notDeepEqual(await user.colourAt("ground", [64, 41]), open);
  assert.equal((await exported()).components, 2);
  await user.tab("Routes");
  assert.match(await user.read("Route"), /cannot be reached/);
  await user.tab("Terrain");
  await user.press("Erase");
  await user.drag([52, 28], [74, 28]);
  assert.equal((await exported()).components, 1);
  for (let stroke = 0; stroke < 4; stroke++) await user.press("Undo");
  assert.deepEqual(await exported(), untouched);
  await user.press("Redo");
  assert.notDeepEqual(await exported(), untouched);
  await user.set("Profile", "infantry");
  await user.press("Slow ground");
  await user.drag([100, 30], [104, 30]);
  await user.press("Inspect");
  await user.click([102, 30]);
  assert.match(await user.read("Facts"), /swamp, restricted/);
  assert.match(readFileSync(await user.download("SVG"), "utf8"), /^<svg/);
});

story("terrain: the part redrawn after a stroke looks as a whole redraw does", async (user) => {
  const pixels = () =>
    user.page.locator("#ground").evaluateHandle((/** @type {HTMLCanvasElement} */ canvas) => {
      return canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    });
  const assertUnchangedBy = async (/** @type {() => Promise<void>} */ act) => {
    const patched = await pixels();
    await act();
    const differing = await user.page.evaluate(
      ([one, other]) => one.filter((value, index) => Math.abs(value - other[index]) > 4).length / one.length,
      [patched, await pixels()],
    );
    assert.ok(differing < 1e-4, String(differing));
  };
  await user.press("Slow ground");
  await user.drag([20, 60], [26, 62]);
  await user.press("Wall");
  await user.drag([0, 40], [50, 44]);
  await user.drag([100, 0], [104, 3]);
  await assertUnchangedBy(() => user.set("Places", false).then(() => user.set("Places", true)));
  // Redo sends the whole map.
  await user.drag([120, 74], [127, 79]);
  await assertUnchangedBy(() => user.press("Undo").then(() => user.press("Redo")));
});

story("terrain: paint shows while its result is on its way, and no longer", async (user) => {
  const wetPaint = () => user.page.locator("#wet-paint").getAttribute("d");
  await user.press("Wall");
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => user.page.route("**/call", hold, { times: 1 }));
  await user.page.mouse.click(...(await user.pixelsOf([[30, 40]]))[0]);
  const call = await held;
  assert.match(String(await wetPaint()), /^M\d/);
  await call.continue();
  await user.settle();
  assert.equal(await wetPaint(), "");
});

story("terrain: opens each format, and paints over a plain picture", async (user) => {
  for (const file of ["rooms.map", "rooms.xml"]) {
    await user.drop(`dropped-${file}`, readFileSync(sample(file), "utf8"));
    const { width, height } = JSON.parse(fieldcraft("analyze", sample(file), "--json"));
    assert.match(await user.read("Map"), new RegExp(`dropped-rooms\\s+${width} × ${height}`));
  }
  await user.upload("Open…", sample("yard.tmx"), sample("yard.tsx"), sample("crate.tx"));
  await user.set("--tiles", "2");
  await user.press("Open");
  assert.match(await user.read("Map"), /yard/);
  await user.upload("Open…", inRepository("crates/formats/maps/river.png"));
  assert.match(await user.textOf("#notice"), /river.png: this is no black and white mask/);
  await user.press("Paint over it as a picture");
  assert.match(await user.read("Map"), /160 × 104 cells: 1 region,/);
  const [red, , blue] = await user.colourAt("ground", [77, 33]);
  assert.ok(blue > red, "the picture's river shows through");
  await user.press("Wall");
  await user.drag([77, 0], [77, 44]);
  await user.drag([77, 53], [77, 103]);
  assert.match(await user.read("Map"), /2 regions, 0 corridors, 1 chokepoint/);
});

story("routes: the ends, the enemies and the sliders all move the route", async (user) => {
  await user.tab("Routes");
  await user.press("Remove all enemies");
  assert.equal(await figure(user, "Length"), 70);
  await user.drag([84, 40], [104, 40]);
  assert.ok(Math.abs((await figure(user, "Length")) - 90) < 0.5);
  await user.click([74, 40]);
  assert.ok((await figure(user, "Length")) > 100);
  assert.equal(await figure(user, "Cells under fire"), 0);
  await user.set("Avoid fire", 0);
  await user.set("Avoid sight", 0);
  assert.ok((await figure(user, "Length")) < 91 && (await figure(user, "Cells under fire")) > 10);
  await user.click([74, 40]);
  assert.equal(await figure(user, "Cells under fire"), 0);
});

story(
  "command: by the shortest path three groups file through one pass and lose; on three axes with one hour they win",
  async (user) => {
    const passes = async () => new Set((await user.read("As understood")).match(/by way of [^.]*/g)).size;
    await user.tab("Command");
    assert.equal(await passes(), 1);
    assert.match(await fightToTheEnd(user), /You lose\s+After \d+ ticks, 0 of 30/);
    await user.press("Replan");
    await sketchThreeAxes(user);
    assert.equal(await passes(), 3);
    assert.equal((await user.read("As understood")).match(/can meet/g)?.length, 3);
    assert.match(await fightToTheEnd(user), /You win\s+After \d+ ticks, \d+ of 30 of ours and 0 of/);
    await user.press("Open as a replay");
    assert.match(await user.read("Game"), /Won by fieldcraft \(player 0\)/);
  },
);

story("command: a paused battle takes new orders", async (user) => {
  await user.tab("Command");
  await user.set("Pace", "Slow");
  await user.button("Fight").click();
  await user.page.getByText(/After [1-9]\d* tick/).waitFor();
  await user.press("Pause");
  await user.press("All");
  await user.set("Task", "hold");
  await user.click([20, 66]);
  assert.equal((await user.read("As understood")).match(/Hold \(/g)?.length, 3);
  await user.set("Pace", "Fast");
  await user.button("Resume").click();
  await user.page.getByText(/After ([3-9]\d\d|\d{4}) ticks/).waitFor();
  await user.press("Pause");
  assert.match(await user.read("Battle"), /30 of 30 of ours/);
  const soon = (await user.read("As understood")).match(/(?<=in position at )\d+/g)?.map(Number);
  assert.ok(soon?.length === 3 && soon.every((ticks) => ticks < 40), `all are near the new objective: ${soon}`);
});

story("command: orders are judged, saved and loaded; bad files lose nothing; names stay text", async (user) => {
  await user.tab("Command");
  await sketchThreeAxes(user);
  await user.set("Name and units", MARKUP);
  await user.set("Purpose", MARKUP);
  await user.set("In position at", 20);
  const reading = await user.read("As understood");
  assert.ok(reading.includes(`Purpose: ${MARKUP}`) && reading.includes("cannot meet 20"), reading);
  const saved = await user.download("Save orders");
  const farOff = readFileSync(saved, "utf8").replace(/objective = \[[\d.]+/, "objective = [900");
  const badFiles = [
    ["a.toml", "version = 1\ngroups = 3", "line 2"],
    ["b.toml", farOff, "900"],
    [`${MARKUP}.map`, "type octile\nheight x", ":2:"],
    ["c.replay", "junk", "not a sound replay"],
  ];
  for (const [name, content, cause] of badFiles) {
    await user.drop(name, content);
    const notice = await user.textOf("#notice");
    assert.ok(notice.includes(name) && notice.includes(cause), notice);
    assert.equal(await user.read("As understood"), reading);
  }
  await user.press("Dismiss");
  await user.press("Undo");
  assert.notEqual(await user.read("As understood"), reading);
  await user.upload("Load orders…", saved);
  assert.equal(await user.read("As understood"), reading);
  assert.equal(await user.page.locator("img").count(), 0);
});

story("coach: draws its findings beside the reference, and accepts the reference itself", async (user) => {
  await user.tab("Coach");
  await user.set("Exercise", "hold-the-valley");
  await user.press("Ask the coach");
  assert.match(await user.read("Critique"), /1\. /);
  assert.match(await user.textOf("#legend"), /Reference solution[^]*Finding/);
  /** @type {[string, number, Point][]} */
  const answer = [
    ["ambush", 10, [42, 25]],
    ["screen", 2, [42, 5]],
    ["screen", 2, [42, 45]],
    ["hold", 6, [22, 25]],
  ];
  for (const [index, [task, units, objective]] of answer.entries()) {
    if (index > 0) await user.press("Split");
    await user.set("Task", task);
    await user.click(objective);
    if (index > 0) await user.set("Units", units);
  }
  for (const [index, name] of ["Alpha", "Bravo", "Charlie"].entries()) {
    await user.press(name);
    await user.set("Units", answer[index][1]);
  }
  await user.press("Ask the coach");
  assert.match(await user.read("Critique"), /match the reference/);
});

story(
  "demo: one file holds the briefing and a replay with fog, desires, plans and reasons",
  async (user) => {
    assert.match(await user.read("The story"), /chokepoints[^]*The plan[^]*The setback[^]*The end.* wins/);
    assert.match(await user.read("Avenues of approach"), /Avenue 0/);
    await user.button("Watch the match").click();
    await user.page.getByText(/^tick [1-9]\d* of/).waitFor();
    await user.press("Pause");
    assert.match(await user.read("Desires"), /“guns” is for a larger army, “butter” is for more gatherers/);
    await user.set("Tick", 0);
    const [opening, desires] = [await user.read("Game"), await user.read("Desires")];
    await user.set("Tick", 2400);
    assert.notEqual(await user.read("Game"), opening);
    assert.notEqual(await user.read("Desires"), desires);
    assert.ok((await user.page.getByLabel("Gantt chart").locator("g").count()) > 0);
    await user.set("Tick", 0);
    assert.equal(await user.read("Game"), opening);
    await user.set("Fog of", "fieldcraft");
    assert.match(await user.read("Game"), /rush\s+0\s+0\s+\?/);
    assert.match(await user.textOf("#legend"), /Never seen/);
    await user.set("Fog of", "rush");
    assert.match(await user.read("Game"), /fieldcraft\s+0\s+0\s+\?/);
  },
  {
    url: async () => (
      fieldcraft("demo", "--map", "crossroads"),
      pathToFileURL(join(scratch, "fieldcraft-demo.html")).href
    ),
  },
);

story("replay: `serve` opens one, marks failures and repairs, says why, and keeps names as text", async (user) => {
  fieldcraft("play", "--game=3", "--ticks=400", "--player=fieldcraft", "--player=rush", "--replay=short.replay");
  const file = JSON.parse(String(gunzipSync(readFileSync(join(scratch, "short.replay")))));
  /** @type {Replay} */
  const { sides, units, rules } = file.content;
  const [base, theirs] = [0, 1].map((side) =>
    units.find(({ owner, kind }) => owner === side && rules.kinds[kind].speed === 0),
  );
  assert.ok(base && theirs);
  const note = { topic: "supervisor", units: [base.id], what: "Gives up", why: MARKUP };
  const steps = [{ label: MARKUP, start: 396, end: 399 }];
  sides[0].name = MARKUP;
  sides[0].journal = [
    ...sides[0].journal.filter(({ tick }) => tick < 396),
    { ...note, tick: 396, detail: { plan: { plan: 99, repair: true, steps } } },
    { ...note, tick: 398, detail: { step: { plan: 99, step: 0, state: "failed" } } },
  ];
  writeFileSync(join(scratch, "edited.replay"), gzipSync(JSON.stringify(file)));
  const own = await start("serve", "edited.replay");
  await user.visit(own.url).finally(own.stop);

  const gantt = async () => String(await user.page.getByLabel("Gantt chart").textContent());
  await user.set("Tick", 397);
  assert.ok((await gantt()).includes("▲") && !(await gantt()).includes("✕"));
  await user.page.getByLabel("Plans, repairs and failures").getByText("✕").last().click();
  await user.settle();
  assert.ok((await gantt()).includes("✕"));
  const [ours, other] = [base, theirs].map(({ path }) => path[0].slice(1).map((steps) => steps / 64));
  await user.click(ours);
  assert.ok((await user.read("Why?")).includes(`Gives up, because ${MARKUP}.`));
  await user.click(other);
  assert.match(await user.read("Why?"), /control centre[^]*no journal of rush/);
  assert.equal(await user.page.locator("img").count(), 0);
  assert.notEqual((await user.colourAt("marks", ours))[3], 0);
});

story(
  "replay: says why a building was made, keeps to what a side knew, and its links work in playback",
  async (user) => {
    fieldcraft("play", "--game=3", "--ticks=1500", "--player=fieldcraft", "--player=bold", "--replay=why.replay");
    /** @type {Replay} */
    const { units, rules } = JSON.parse(String(gunzipSync(readFileSync(join(scratch, "why.replay"))))).content;
    const barracks = units.find(({ owner, kind }) => owner === 0 && rules.kinds[kind].name === "barracks");
    await user.upload("Open…", join(scratch, "why.replay"));
    await user.set("Tick", 1400);
    await user.click(barracks?.path[0].slice(1).map((steps) => steps / 64) ?? []);
    assert.match(await user.read("Why?"), /Why it was made:[^]*build barracks, because plan \d+[^]*Wants .*, because/);
    await user.set("Fog of", "bold");
    assert.doesNotMatch(await user.read("Why?"), /because|Doing/);
    assert.equal(await user.control("Thoughts of").inputValue(), "bold");
    await user.set("Speed", "1×");
    await user.button("Play").click();
    const link = user.page.getByRole("region", { name: "Latest decisions" }).getByRole("button").last();
    const tick = await link.innerText();
    await link.click({ delay: 200 });
    assert.equal(await user.control("Tick").inputValue(), tick);
  },
);

story("replay: a unit changes kind and owner, in a forest", async (user) => {
  fieldcraft("play", "--game=3", "--ticks=40", "--player=idle", "--player=rush", "--replay=forest.replay");
  const file = JSON.parse(String(gunzipSync(readFileSync(join(scratch, "forest.replay")))));
  /** @type {Replay} */
  const { sides, units, rules } = file.content;
  const [base, deposit] = [units[0], units.find(({ kind }) => rules.kinds[kind].deposit)];
  assert.ok(deposit && base.owner === 0);
  const spot = base.path[0].slice(1).map((steps) => steps / 64);
  base.becomes = [[20, [rules.kinds.findIndex(({ name }) => name === "barracks"), 1]]];
  sides[1].dropped = 30;
  const trees = Array.from({ length: 4000 }, (_, index) => [32 + (index % 64), 32 + (index >> 6)]).filter(
    ([x, y]) => Math.hypot(x - spot[0], y - spot[1]) > 8,
  );
  units.push(...trees.map(([x, y], index) => ({ ...deposit, id: 1e6 + index, path: [[0, 64 * x, 64 * y]] })));
  writeFileSync(join(scratch, "forest.replay"), gzipSync(JSON.stringify(file)));
  await user.upload("Open…", join(scratch, "forest.replay"));

  await user.set("Tick", 19);
  await user.click(spot);
  assert.match(await user.read("Why?"), /control centre 0\s+Side\s+idle/);
  const before = await user.colourAt("marks", [spot[0] + 2, spot[1] + 2]);
  await user.set("Tick", 20);
  assert.match(await user.read("Why?"), /barracks 0\s+Side\s+rush/);
  assert.notDeepEqual(await user.colourAt("marks", [spot[0] + 2, spot[1] + 2]), before);
  assert.match(await user.read("Game"), /rush was dropped at tick 30/);
  assert.notEqual((await user.colourAt("marks", trees[2000]))[3], 0);
});

story("replay: a microRTS game opens too", async (user) => {
  const bot = await start("microrts", "--port=0", "--replays=.");
  const engine = connect(Number(bot.address.split(":")[1]), "127.0.0.1").resume();
  engine.end(readFileSync(inRepository("crates/microrts/tests/it/game.txt")));
  await once(engine, "close").finally(bot.stop);
  await user.upload("Open…", join(scratch, "game-001.replay"));
  await user.set("Tick", 1);
  assert.match(await user.read("Game"), /fieldcraft\s+\d[^]*Engine: microrts/);
});

story(
  "narrow: no tab is wider than a phone, and a sketch can be drawn",
  async (user) => {
    for (const tab of ["Play", "Terrain", "Routes", "Coach", "Replay", "Command"]) {
      await user.tab(tab);
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, tab);
    }
    const before = await user.read("As understood");
    await user.drag([14, 34], [50, 14], [76, 14], [84, 40]);
    assert.notEqual(await user.read("As understood"), before);
  },
  { viewport: PHONE },
);
