// Answers "why?" for one unit, from the journals.

import { box, button, card, cards, element, facts, fill, refill, text } from "../dom.js";
import { position, sentence, spaced } from "../words.js";
import { identityAt, isOpenTo, isSeen, notesUpTo, positionAt, valueAt } from "./recording.js";

const NOTES_SHOWN = 3;

/** What its owner had decided about `life` by `tick`, latest first. @param {Replay} replay @param {Life} life @param {number} tick */
export function notesAbout(replay, life, tick) {
  const { owner } = identityAt(life, tick);
  const journal = owner === null ? [] : replay.sides[owner].journal;
  return notesUpTo(journal, tick)
    .filter((note) => note.units?.includes(life.id))
    .reverse();
}

/** It answers the press, since during playback it may have moved by the release. @param {number} tick @param {(tick: number) => void} seek */
export const tickLink = (tick, seek) =>
  Object.assign(
    button(String(tick), () => seek(tick), "link"),
    { onpointerdown: () => seek(tick) },
  );

/** @param {Note[]} notes @param {(tick: number) => void} seek */
export const noteCards = (notes, seek) =>
  cards(notes.map((note) => card(undefined, tickLink(note.tick, seek), sentence(note))));

export class Why {
  #state = box("stack");
  #reasons = box("stack");
  element = box("stack", this.#state, this.#reasons);

  /** @param {(tick: number) => void} seek */
  constructor(seek) {
    this.seek = seek;
  }

  /** With a `viewer`, it tells only what that side could know. @param {Recording} recording @param {Life} life @param {number} tick @param {number} [viewer] */
  show(recording, life, tick, viewer) {
    const { replay } = recording;
    const isOpen = isOpenTo(replay, identityAt(life, tick).owner, viewer);
    if (!isOpen && !isSeen(replay, life, tick, viewer)) {
      fill(this.#state, text("It is out of this side's sight.", "faint"));
      return refill(this.#reasons, null, () => []);
    }
    fill(this.#state, ...state(replay, life, tick, isOpen));
    const [made, decided] = isOpen ? [origin(recording, life, tick), notesAbout(replay, life, tick)] : [[], []];
    const told = (/** @type {string} */ title, /** @type {Note[]} */ notes) =>
      notes.length > 0 ? [text(title, "faint"), noteCards(notes, this.seek)] : [];
    const [remark, latest] = [remarkOn(recording, life, tick, isOpen), decided.slice(0, NOTES_SHOWN)];
    refill(this.#reasons, [remark, made, latest], () => [
      remark && text(remark, "faint"),
      ...told("Why it was made:", made),
      ...told("The latest decisions about it:", latest),
    ]);
  }
}

/** The order that began it, and the desire that asked for that. @param {Recording} recording @param {Life} life @param {number} tick */
function origin({ replay, origins }, life, tick) {
  const [found, journal] = [origins[life.id], replay.sides[life.owner ?? -1]?.journal ?? []];
  if (!found || identityAt(life, tick).owner !== life.owner) return [];
  return [found.order, found.desire].flatMap((index) => journal[index ?? -1] ?? []);
}

/** @param {Recording} recording @param {Life} life @param {number} tick @param {boolean} isOpen */
function remarkOn({ replay, origins }, life, tick, isOpen) {
  const { owner } = identityAt(life, tick);
  if (owner === null) return "Nobody gives it orders.";
  const { name, journal } = replay.sides[owner];
  if (!isOpen) return `This side cannot know the reasons of ${name}.`;
  if (journal.length === 0) return `The replay has no journal of ${name}, so its reasons are unknown.`;
  if (valueAt(life.exists, 0)) return "It was there from the start.";
  return origins[life.id] ? "" : "No decision in the journal made it.";
}

/** @param {Replay} replay @param {Life} life @param {number} tick @param {boolean} isOpen */
function state(replay, life, tick, isOpen) {
  const now = identityAt(life, tick);
  const kind = replay.rules.kinds[now.kind];
  const side = now.owner === null ? undefined : replay.sides[now.owner];
  const exists = valueAt(life.exists, tick);
  const [amount, mode] = [valueAt(life.amount, tick), valueAt(life.mode, tick)];
  const rows = facts([
    ["Side", side?.name ?? "neutral"],
    ["At", exists ? position(positionAt(life, tick)) : "not in the game now"],
    ["Hit points", exists && side && `${valueAt(life.hit_points, tick)} of ${kind.hit_points}`],
    [kind.deposit ? "Holds" : "Carries", exists && Boolean(amount) && String(amount)],
    ["Mode", exists && kind.modes[mode ?? -1]?.name],
    ["Doing", exists && side && isOpen && doing(replay, life, tick)],
  ]);
  return [element("h3", {}, `${spaced(kind.name)} ${life.id}`), rows];
}

/** @param {Replay} replay @param {Life} life @param {number} tick */
function doing({ rules }, life, tick) {
  const action = valueAt(life.activity, tick)?.action;
  if (valueAt(life.unfinished, tick)) return "being built";
  if (!action) return String(positionAt(life, tick)) === String(positionAt(life, tick + 1)) ? "standing" : "moving";
  const object = rules.kinds[action.kind ?? -1]?.name ?? (action.target === undefined ? "" : `unit ${action.target}`);
  return spaced(`${action.do} ${object}`).trim();
}
