// A game that the server holds, stepped by the page's clock.

import { Land } from "../draw/land.js";
import { between } from "../geometry.js";
import { call, markAsLatest } from "../server.js";
import { attempt, coalesced } from "../status.js";

export const PERSON = 0;
const CLOCK_MS = 15;
/** A server that falls further behind than this slows the game, and does not catch up later. */
const MOST_OWED_SECONDS = 0.25;
/** A crash of the browser or the server loses at most this much play. */
const KEEP_EVERY_MS = 30_000;
const ALARM_GAME_SECONDS = 10;

/** Fires "frame" when the server has said how things stand, "pace" when it starts or stops, and "end" once. */
export class Game extends EventTarget {
  speed = 1;
  /** @type {Piece[]} */
  deposits = [];
  /** @type {Map<number, Piece>} */
  units = new Map();
  /** @type {GameFrame["notes"]} what the AI has decided for the person */
  notes = [];
  /** @type {[number, Point] | undefined} a building that is about to be placed */
  preview;
  /** @type {object[]} */
  #commands = [];
  /** @type {Map<number, Piece>} */
  #earlier = new Map();
  /** When the units began to move from their earlier places, and for how long they do, in milliseconds. */
  #glide = [0, 1];
  /** @type {{unit: Piece, tick: number} | undefined} the last of the person's to be hurt */
  #alarm;
  #owed = 0;
  #clock = 0;
  #turnsUnderWay = 0;

  /** @param {Packet<GameFacts & GameFrame>} packet */
  constructor(packet) {
    super();
    /** @type {GameFacts} */
    this.facts = packet.body;
    /** @type {GameFrame} */
    this.frame = packet.body;
    /** @type {Rules} */
    this.rules = packet.body.rules;
    this.land = new Land(packet);
    this.known = packet.blobs.known;
    this.#take(packet);
  }

  get isRunning() {
    return this.#clock !== 0;
  }

  run() {
    if (this.isRunning || this.frame.outcome) return;
    let before = performance.now();
    let keptAt = before;
    this.#clock = window.setInterval(() => {
      const [now, pace] = [performance.now(), this.facts.ticks_per_second * this.speed];
      this.#owed = Math.min(this.#owed + ((now - before) / 1000) * pace, Math.max(2, MOST_OWED_SECONDS * pace));
      before = now;
      if (this.#owed < 1 || this.#turnsUnderWay > 0) return;
      if (now - keptAt >= KEEP_EVERY_MS) {
        keptAt = now;
        this.keep("keep_running_game");
      }
      // The page is not busy merely because time passes, so only a failure goes through `attempt`.
      this.#turn().catch((error) => attempt(() => Promise.reject(error)));
    }, CLOCK_MS);
    this.dispatchEvent(new Event("pace"));
  }

  /** Stops, and has the server keep the game. */
  pause() {
    if (!this.isRunning) return;
    this.#stop();
    this.keep();
  }

  keep(how = "keep_game") {
    markAsLatest();
    attempt(() => call(how));
  }

  #stop() {
    clearInterval(this.#clock);
    [this.#clock, this.#owed] = [0, 0];
    this.dispatchEvent(new Event("pace"));
  }

  /** @param {object} command */
  send(command) {
    this.#commands.push(command);
    this.exchange();
  }

  exchange = coalesced(() => this.#turn());

  async #turn() {
    const ticks = Math.floor(this.#owed);
    this.#owed -= ticks;
    const turn = { ticks, commands: this.#commands.splice(0), preview: this.preview };
    this.#turnsUnderWay++;
    const packet = await call("play", turn)
      .catch((error) => (this.#stop(), Promise.reject(error)))
      .finally(() => this.#turnsUnderWay--);
    const wasOver = Boolean(this.frame.outcome);
    this.#take(packet);
    this.dispatchEvent(new Event("frame"));
    if (wasOver || !this.frame.outcome) return;
    this.#stop();
    this.keep();
    this.dispatchEvent(new Event("end"));
  }

  /** @param {Packet<GameFrame>} packet */
  #take({ body, blobs }) {
    if (body.tick > this.frame.tick) {
      const seconds = (body.tick - this.frame.tick) / (this.facts.ticks_per_second * this.speed);
      [this.#earlier, this.#glide] = [this.units, [performance.now(), 1000 * seconds]];
    }
    const isHurt = (/** @type {Piece} */ { id, owner, hit_points: left }) =>
      owner === PERSON && left < (this.units.get(id)?.hit_points ?? 0);
    const unit = body.units.find(isHurt);
    if (unit) this.#alarm = { unit, tick: body.tick };
    this.frame = body;
    this.units = new Map(body.units.map((unit) => [unit.id, unit]));
    this.rules = body.rules ?? this.rules;
    this.deposits = body.deposits ?? this.deposits;
    this.known = blobs.known ?? this.known;
    this.notes.push(...body.notes);
  }

  /** Where `unit` is shown at the time `now`, between the last two ticks. @param {Piece} unit @param {number} now */
  shownAt(unit, now) {
    const [earlier, share] = [this.#earlier.get(unit.id), (now - this.#glide[0]) / this.#glide[1]];
    return earlier && this.isRunning && share < 1 ? between(earlier.position, unit.position, share) : unit.position;
  }

  /** @param {Piece} unit */
  kindOf(unit) {
    return this.rules.kinds[unit.kind];
  }

  /** @param {Piece} unit */
  isFriend({ owner }) {
    return owner !== null && this.facts.teams[owner] === this.facts.teams[PERSON];
  }

  /** The person's units and buildings that are on the map. */
  get own() {
    return this.frame.units.filter((unit) => unit.owner === PERSON && !unit.absent);
  }

  /** @param {Piece} unit */
  errandsOf(unit) {
    return this.frame.desk.queues[unit.id]?.errands ?? [];
  }

  /** One of the person's that has lately been hurt, as it then was. */
  get victim() {
    const seconds = (this.frame.tick - (this.#alarm?.tick ?? 0)) / this.facts.ticks_per_second;
    return seconds < ALARM_GAME_SECONDS ? this.#alarm?.unit : undefined;
  }

  get idleWorkers() {
    const isIdle = (/** @type {Piece} */ unit) => !unit.is_active && this.errandsOf(unit).length === 0;
    return this.frame.runs_economy ? [] : this.own.filter((unit) => this.facts.workers[unit.kind] && isIdle(unit));
  }
}
