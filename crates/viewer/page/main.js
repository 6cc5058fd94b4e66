// The page as `fieldcraft serve` sends it.

import { box, byId, element, fileButton, fill, section, select, text } from "./dom.js";
import { Opener } from "./opener.js";
import { call } from "./server.js";
import { Shell } from "./shell.js";
import { Situation } from "./situation.js";
import { attempt, dismissNotice } from "./status.js";
import { Table } from "./table.js";
import { CoachTab } from "./tabs/coach.js";
import { CommandTab } from "./tabs/command.js";
import { ReplayTab } from "./tabs/replay.js";
import { RoutesTab } from "./tabs/routes.js";
import { TerrainTab } from "./tabs/terrain.js";

const shell = new Shell();

attempt(async () => {
  /** @type {Choices} */
  const choices = (await call("start")).body;
  const table = new Table(await call("terrain"));
  const situation = new Situation(table, new Map(choices.personalities).get("cautious") ?? choices.personalities[0][1]);
  /** @type {(packet: Packet<any>) => void} */
  const showReplay = (packet) => (shell.show(replay), replay.open(packet));
  const opener = new Opener(table, {
    replay: async (file) => showReplay(await call("open_replay", {}, [file])),
    orders: (file) => (shell.show(command), command.load(file)),
  });
  const terrain = new TerrainTab(
    situation,
    choices,
    fileButton("Trace a picture…", ([file]) => opener.trace(file), { accept: "image/*" }),
  );
  const routes = new RoutesTab(situation, choices);
  const command = new CommandTab(table, choices, showReplay);
  const replay = new ReplayTab(replayInvitation(opener));
  shell.offer([terrain, routes, command, new CoachTab(choices), replay]);
  table.addEventListener("open", () => shell.show([routes, command].find((tab) => tab === shell.tab) ?? terrain));
  fill(
    byId("files"),
    bundledMenu(choices.maps, table),
    fileButton("Open…", (files) => opener.take(files), { multiple: true }),
  );
  if (choices.replay) showReplay(await call("open_replay"));
  else shell.show(terrain);
});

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
    text("Fight a battle under Command and open it as a replay, or record a game:"),
    element("code", {}, "fieldcraft play --game 3 --player fieldcraft --player rush --replay game.replay"),
    box(
      "row",
      fileButton("Open a replay…", (files) => opener.take(files)),
    ),
  );
}
