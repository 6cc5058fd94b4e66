// Draws everything in docs/pictures again. It needs pngquant, which makes the files small.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LAPTOP, User, fieldcraft, inRepository, launchBrowser, scratch, sketchThreeAxes, start } from "./rig.js";

/** @param {string} name @param {(path: string) => unknown} draw */
async function picture(name, draw) {
  const [draft, output] = [join(scratch, `${name}.png`), inRepository(`docs/pictures/${name}.png`)];
  await draw(draft);
  execFileSync("pngquant", ["--nofs", "--strip", "--force", "--output", output, "192", draft]);
}

const methods = { analysis: "default", "visual-routines": "visual-routines", "hull-voronoi": "hull-voronoi" };
for (const [name, method] of Object.entries(methods)) {
  await picture(name, (path) => fieldcraft("analyze", "highlands", "--method", method, "--output", path));
}

const mission = ["highlands", "--from", "30,142", "--to", "225,33"];
await picture("briefing", (path) => fieldcraft("brief", ...mission, "--output", path));
const attempt = inRepository("docs/examples/attempt.toml");
await picture("critique", (path) => fieldcraft("coach", "the-funnel", attempt, "--output", path));

const [browser, server] = await Promise.all([launchBrowser(), start("serve", "three-passes")]);
try {
  const user = new User(await browser.newPage({ viewport: LAPTOP }));
  const screenshot = (/** @type {string} */ path) =>
    user.page.mouse.move(0, 0).then(() => user.page.screenshot({ path }));
  await user.visit(server.url);
  await user.tab("Command");
  await sketchThreeAxes(user);
  await picture("table", screenshot);

  await user.tab("Play");
  await user.press("Start the game");
  await user.set("The AI runs my economy", true);
  await user.set("Game speed", "16×");
  await user.page.getByText(/time 3:/).waitFor();
  await user.press("Pause");
  await user.drag(...(await user.cornersOfTheView()));
  await picture("play", screenshot);

  fieldcraft("demo");
  await user.visit(pathToFileURL(join(scratch, "fieldcraft-demo.html")).href);
  await picture("brief", screenshot);
  await user.tab("Replay");
  await user.page.getByText("The setback").getByRole("button").click();
  await user.settle();
  await picture("story", screenshot);
  await user.page.getByRole("region", { name: "Desires" }).evaluate((section) => section.scrollIntoView());
  await user.set("Tick", Math.round(0.7 * Number(await user.control("Tick").getAttribute("max"))));
  await picture("replay", screenshot);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
