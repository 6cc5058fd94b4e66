// The open map and the work on it, which the tabs share.

import { button } from "./dom.js";
import { Going, Land } from "./draw/land.js";
import { distance, nearest } from "./geometry.js";
import { call, markAsLatest } from "./server.js";
import { attempt, coalesced, dismissNotice, notify } from "./status.js";

/** Fires "open" when another map is opened, and "change" after that and after every edit. */
export class Table extends EventTarget {
  /** @type {ImageBitmap | undefined} what the user is painting over */
  picture;

  /** @param {Packet<Terrain>} packet */
  constructor(packet) {
    super();
    this.terrain = packet.body;
    this.land = new Land(packet);
    /** What the tabs have placed and drawn. */
    this.sketch = packet.body.sketch;
    /** Whether the map differs from its file. */
    this.isEdited = packet.body.undo > 0;
  }

  /** The table that the server holds for this page. */
  static async load() {
    const table = new Table(await call("terrain"));
    await table.#loadPicture();
    return table;
  }

  async #loadPicture() {
    const file = this.terrain.has_picture ? new Blob([(await call("picture")).blobs.file]) : undefined;
    this.picture = file && (await createImageBitmap(file).catch(() => undefined));
  }

  get isWorkedOn() {
    return this.isEdited || Boolean(this.sketch.routes ?? this.sketch.command);
  }

  /** Has the server keep the work, with these parts of the sketch changed. @param {Partial<Terrain["sketch"]>} [parts] */
  keep(parts) {
    Object.assign(this.sketch, structuredClone(parts));
    return this.#keep();
  }

  #keep = coalesced(() => (markAsLatest(), call("keep", { sketch: this.sketch })));

  /** @param {string} file @param {object} options @param {File[]} files @param {string} [picture] the name of one of them */
  async open(file, options, files, picture) {
    const { isWorkedOn } = this;
    await this.change("open", { file, options, picture }, files);
    if (isWorkedOn)
      notify(`${this.terrain.name} has replaced your work.`, [button("Bring it back", () => this.step("undo"))]);
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    if (this.terrain[way] > 0) attempt(() => this.change(way));
  }

  /** Makes a call that answers with the changed terrain, and keeps the result. @param {string} name @param {object} [fields] @param {File[]} [files] */
  async change(name, fields, files) {
    // Whatever this replaces is undone with the sketch as it stands now. A failure to keep it is told below.
    if (name !== "settle") await call("keep", { sketch: this.sketch }).catch(() => {});
    await this.edit(name, fields, files);
    this.keep();
  }

  /** The same for a part of a stroke, which is kept when the stroke ends. @param {string} name @param {object} [fields] @param {File[]} [files] */
  async edit(name, fields, files) {
    /** @type {Packet<Terrain>} */
    const packet = await call(name, fields, files);
    [this.terrain, this.isEdited] = [packet.body, name !== "open"];
    if (packet.body.window) this.land.patch(packet);
    else this.land = new Land(packet);
    if (packet.body.reopened) {
      this.sketch = packet.body.sketch;
      dismissNotice();
      this.dispatchEvent(new Event("open"));
      await this.#loadPicture();
    }
    this.dispatchEvent(new Event("change"));
  }

  /** @param {{profile?: string, method?: string, scale?: number | null}} changes */
  reanalyse(changes) {
    const { profile, method } = this.terrain.analysis;
    return this.change("settings", { profile, method, scale: this.terrain.scale, ...changes });
  }

  /** Whether an enemy can stand at `at`. If not, the user is told why. @param {Point} at */
  takesEnemyAt(at) {
    const [{ planes, kinds }, index] = [this.land, this.land.indexOf(at)];
    if (planes.going[index] < Going.SEVERE) return true;
    notify(`No enemy can stand there: that ${kinds[planes.kinds[index]].name} is impassable.`);
    return false;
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
