// The page as `fieldcraft serve` sends it.

import { box, button, byId, download, element, fileButton, fill, section, select, text } from "./dom.js";
import { Opener } from "./opener.js";
import { call, start } from "./server.js";
import { Shell } from "./shell.js";
import { Situation } from "./situation.js";
import { attempt, dismissNotice, notify } from "./status.js";
import { Table } from "./table.js";
import { CoachTab } from "./tabs/coach.js";
import { CommandTab } from "./tabs/command.js";
import { PlayTab } from "./tabs/play.js";
import { ReplayTab } from "./tabs/replay.js";
import { RoutesTab } from "./tabs/routes.js";
import { TerrainTab } from "./tabs/terrain.js";

const shell = new Shell();

attempt(async () => {
  const choices = await start();
  const table = await Table.load();
  const situation = new Situation(table, new Map(choices.personalities).get("cautious") ?? choices.personalities[0][1]);
  /** @type {(packet: Packet<any>, mind?: number) => void} */
  const showReplay = (packet, mind) => (shell.show(replay), replay.open(packet, mind));
  const opener = new Opener(table, {
    replay: async (file) => showReplay(await call("open_replay", {}, [file])),
    orders: (file) => (shell.show(command), command.load(file)),
    game: (file) => (shell.show(play), play.resume(file)),
  });
  const play = new PlayTab(table, choices, showReplay);
  const terrain = new TerrainTab(situation, choices, opener);
  const routes = new RoutesTab(situation, choices);
  const command = new CommandTab(table, choices, showReplay);
  const replay = new ReplayTab(replayInvitation(opener));
  shell.offer([play, terrain, routes, command, new CoachTab(table, choices), replay]);
  table.addEventListener("open", () => shell.show([routes, command].find((tab) => tab === shell.tab) ?? terrain));
  fill(
    byId("files"),
    bundledMenu(choices.maps, table),
    fileButton("Open…", (files) => opener.take(files), { multiple: true }),
    button("Save project", () => attempt(() => saveProject(table))),
  );
  const first = shell.earlierTab ?? (choices.replay ? replay : choices.invites ? play : terrain);
  if (choices.replay) replay.open(await call("open_replay"));
  if (choices.game) await attempt(() => play.restore(first === replay && !choices.replay));
  shell.show(first);
  if (choices.greeting && first !== replay && first !== play) notify(choices.greeting);
});

/** @param {Table} table */
async function saveProject(table) {
  await call("keep", { sketch: table.sketch }).catch(() => {});
  download(`${table.terrain.name}.fieldcraft`, (await call("export", { extension: "fieldcraft" })).blobs.file);
}

/** @param {string[]} maps @param {Table} table */
function bundledMenu(maps, table) {
  const menu = select(maps, (name) => {
    menu.selectedIndex = 0;
    dismissNotice();
    attempt(() => table.open(name, {}, []));
  });
  menu.prepend(element("option", { disabled: true }, "Bundled maps"));
  return Object.assign(menu, { selectedIndex: 0, ariaLabel: "Bundled maps" });
}

/** @param {Opener} opener */
function replayInvitation(opener) {
  return section(
    "No replay is open",
    text("Finish a game under Play or a battle under Command, or record one:"),
    element("code", {}, "fieldcraft play --game 3 --player fieldcraft --player rush --replay game.replay"),
    box(
      "row",
      fileButton("Open a replay…", (files) => opener.take(files)),
    ),
  );
}
