// The open map, which the Terrain, Routes and Command tabs share.

import { Land } from "./draw/land.js";
import { distance, nearest } from "./geometry.js";
import { call } from "./server.js";

/** Fires "open" when another map is opened, and "change" after that and after every edit. */
export class Table extends EventTarget {
  /** @type {ImageBitmap | undefined} what the user is painting over */
  picture;

  /** @param {Packet<Terrain>} packet */
  constructor(packet) {
    super();
    this.terrain = packet.body;
    this.land = new Land(packet);
  }

  /** @param {string} file @param {object} options @param {File[]} files @param {ImageBitmap} [picture] */
  async open(file, options, files, picture) {
    this.#take(await call("open", { file, options }, files));
    this.picture = picture;
    this.dispatchEvent(new Event("open"));
    this.dispatchEvent(new Event("change"));
  }

  /** Makes a call that answers with the changed terrain. @param {string} name @param {object} [fields] */
  async change(name, fields) {
    this.#take(await call(name, fields));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {{profile?: string, method?: string}} changes */
  reanalyse(changes) {
    const { profile, method } = this.terrain.analysis;
    return this.change("settings", { profile, method, ...changes });
  }

  /** @param {Packet<Terrain>} packet */
  #take(packet) {
    this.terrain = packet.body;
    if (packet.body.window) this.land.patch(packet);
    else this.land = new Land(packet);
  }

  /** Two places worth going between: the map's start locations, or else far-apart places that are joined. */
  ends() {
    const { starts, analysis } = this.terrain;
    if (starts.length > 1) return starts.slice(0, 2);
    const largest = nearest(analysis.places, (place) => -place.area);
    const joined = analysis.places
      .filter((place) => place.component === largest?.component)
      .map((place) => place.centre);
    if (joined.length < 2)
      return [0.15, 0.85].map((share) => [Math.round(share * (this.land.width - 1)), this.land.height >> 1]);
    const farthest = (/** @type {Point} */ from) => nearest(joined, (at) => -distance(from, at)) ?? from;
    const one = farthest(joined[0]);
    return [one, farthest(one)].sort((left, right) => left[0] - right[0]);
  }
}
