// Orders are obeyed, saved and judged.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { positionAt } from "../page/replay/recording.js";
import { sketchThreeAxes } from "./rig.js";
import { fightToTheEnd, story } from "./story.js";

/** @typedef {import("./rig.js").User} User */

/** @param {User} user @param {string} start the button @param {RegExp} words */
async function fightUntil(user, start, words) {
  await user.button(start).click();
  await user.page.getByText(words).first().waitFor();
  await user.press("Pause");
}

story("a redrawn axis leaves each unit in its group, and paused orders save with their forces", async (user) => {
  await user.tab("Command");
  await user.set("Every unit is a", "tank");
  await user.set("The enemy", "kites");
  await fightUntil(user, "Fight", /After [3-9]\d ticks/);
  await user.press("Bravo");
  await user.click([20, 70]);
  const saved = await user.download("Save orders");
  await fightUntil(user, "Resume", /After \d{3} ticks/);
  /** @type {Replay} */
  const { sides } = JSON.parse(String(gunzipSync(readFileSync(await user.download("Save replay"))))).content;
  for (const name of ["Alpha", "Bravo", "Charlie"]) {
    const dealt = sides[0].journal.filter(({ what }) => what.startsWith(`Orders ${name}`)).map(({ units }) => units);
    assert.deepEqual(dealt, [dealt[0], dealt[0]]);
  }
  await user.page.context().clearCookies();
  await user.page.evaluate(() => sessionStorage.clear());
  await user.reload();
  assert.equal(await user.control("Every unit is a").inputValue(), "marine");
  await user.upload("Load orders…", saved);
  assert.match(await user.read("As understood"), /seize \(20, 70\)/);
  const forces = ["Every unit is a", "The enemy", "Units of enemy 1"].map((label) => user.control(label).inputValue());
  assert.deepEqual(await Promise.all(forces), ["tank", "kites", "28"]);
});

for (const task of ["withdraw", "hold"]) {
  story(`groups under fire that are told to ${task} in the rear leave the fight`, async (user) => {
    await user.tab("Command");
    await user.set("Pace", "Normal");
    await fightUntil(user, "Fight", /, 2\d of 30 of ours/);
    await user.press("All");
    await user.set("Task", task);
    await user.click([12, 40]);
    await user.set("Pace", "Flat out");
    await user.press("Resume");
    /** @type {Replay} */
    const { units } = JSON.parse(String(gunzipSync(readFileSync(await user.download("Save replay"))))).content;
    const survivors = units.filter(({ owner, exists }) => owner === 0 && exists.length === 1);
    assert.ok(survivors.length > 0, "fighting on, all would die");
    assert.ok(survivors.every((life) => positionAt(life, 600)[0] < 25));
  });
}

story("a fight that runs out with no losses is a draw", async (user) => {
  await user.tab("Command");
  await user.press("All");
  await user.set("Task", "hold");
  await user.click([20, 40]);
  assert.match(await fightToTheEnd(user), /A draw\s+After 4800 ticks, 30 of 30/);
});

story("a contingency can be drawn, and is followed", async (user) => {
  await user.tab("Command");
  await sketchThreeAxes(user);
  await user.press("Add a contingency");
  await user.click([82, 40]);
  await user.drag([14, 46], [50, 16], [64, 13], [84, 30]);
  assert.match(await user.read("Contingencies"), /If \(82, 40\) is held, Charlie takes/);
  assert.match(await user.read("As understood"), /contingency 1 applies/);
});

story("coach: objects to the guns whatever the track, and takes a drawn contingency", async (user) => {
  await user.tab("Coach");
  await user.set("Exercise", "the-funnel");
  await user.drag([8, 25], [20, 10], [30, 3], [48, 3], [52, 24], [60, 25], [70, 25]);
  await user.press("Ask the coach");
  assert.match(await user.read("Critique"), /under the fire of 3 guns/);

  await user.set("Exercise", "two-passes");
  await user.drag([8, 25], [20, 15], [38, 10], [56, 13], [69, 25]);
  await user.press("Ask the coach");
  assert.match(await user.read("Critique"), /what to do if/);
  await user.press("Add a contingency");
  await user.click([43, 10]);
  await user.drag([8, 25], [20, 35], [38, 40], [56, 37], [69, 25]);
  await user.reload();
  await user.set("Exercise", "two-passes");
  await user.press("Ask the coach");
  assert.doesNotMatch(await user.read("Critique"), /what to do if/);
});

story("a battle is called off when the ground under it is painted", async (user) => {
  await user.tab("Command");
  await fightUntil(user, "Fight", /After [3-9]\d ticks/);
  await user.tab("Terrain");
  await user.press("Wall");
  await user.drag([64, 30], [64, 50]);
  assert.match(await user.textOf("#notice"), /battle in Command is off/);
  await user.tab("Command");
  assert.ok(await user.button("Fight").isVisible());
});
