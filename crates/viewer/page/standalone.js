// The page as one file, which carries its own briefing and replay and has no server.

import { byId } from "./dom.js";
import { unpack } from "./packet.js";
import { Shell } from "./shell.js";
import { attempt } from "./status.js";
import { BriefingTab } from "./tabs/briefing.js";
import { ReplayTab } from "./tabs/replay.js";

const shell = new Shell();

/** The packet in the element `id`, which is gzipped and in base 64. @param {string} id */
async function embedded(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent ?? ""), (letter) => letter.charCodeAt(0));
  return unpack(
    await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );
}

attempt(async () => {
  const packet = await embedded("briefing-data");
  const replay = new ReplayTab(undefined, packet.body.story);
  const briefing = new BriefingTab(packet, () => (shell.show(replay), replay.play()));
  replay.open(await embedded("replay-data"));
  shell.offer([briefing, replay]);
  shell.show(briefing);
});
