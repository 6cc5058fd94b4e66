// Answers "why?" for one unit, from the journals.

import { button, card, cards, element, facts, text } from "../dom.js";
import { position, sentence, spaced } from "../words.js";
import { identityAt, notesUpTo, positionAt, valueAt } from "./recording.js";

const NOTES_SHOWN = 3;

/** What its owner had decided about `life` by `tick`, latest first. @param {Replay} replay @param {Life} life @param {number} tick */
export function notesAbout(replay, life, tick) {
  const { owner } = identityAt(life, tick);
  const journal = owner === null ? [] : replay.sides[owner].journal;
  return notesUpTo(journal, tick)
    .filter((note) => note.units?.includes(life.id))
    .reverse();
}

/** @param {Note[]} notes @param {(tick: number) => void} seek */
export const noteCards = (notes, seek) =>
  cards(
    notes.map((note) =>
      card(
        undefined,
        button(String(note.tick), () => seek(note.tick), "link"),
        sentence(note),
      ),
    ),
  );

/** @param {Replay} replay @param {Life} life @param {number} tick @param {(tick: number) => void} seek */
export function explainUnit(replay, life, tick, seek) {
  const now = identityAt(life, tick);
  const kind = replay.rules.kinds[now.kind];
  const side = now.owner === null ? undefined : replay.sides[now.owner];
  const exists = valueAt(life.exists, tick);
  const [amount, mode] = [valueAt(life.amount, tick), valueAt(life.mode, tick)];
  const state = facts([
    ["Side", side?.name ?? "neutral"],
    ["At", exists ? position(positionAt(life, tick)) : "not in the game now"],
    ["Hit points", exists && side && `${valueAt(life.hit_points, tick)} of ${kind.hit_points}`],
    [kind.deposit ? "Holds" : "Carries", exists && Boolean(amount) && String(amount)],
    ["Mode", exists && kind.modes[mode ?? -1]?.name],
    ["Doing", exists && side && doing(replay, life, tick)],
  ]);
  return [element("h3", {}, `${spaced(kind.name)} ${life.id}`), state, ...reasons(replay, life, tick, seek)];
}

/** @param {Replay} replay @param {Life} life @param {number} tick */
function doing({ rules }, life, tick) {
  const action = valueAt(life.activity, tick)?.action;
  if (valueAt(life.unfinished, tick)) return "being built";
  if (!action) return String(positionAt(life, tick)) === String(positionAt(life, tick + 1)) ? "standing" : "moving";
  const object = rules.kinds[action.kind ?? -1]?.name ?? (action.target === undefined ? "" : `unit ${action.target}`);
  return spaced(`${action.do} ${object}`).trim();
}

/** @param {Replay} replay @param {Life} life @param {number} tick @param {(tick: number) => void} seek */
function reasons(replay, life, tick, seek) {
  const { owner } = identityAt(life, tick);
  if (owner === null) return [text("Nobody gives it orders.", "faint")];
  const { name, journal } = replay.sides[owner];
  if (journal.length === 0) return [text(`The replay has no journal of ${name}, so its reasons are unknown.`, "faint")];
  const notes = notesAbout(replay, life, tick);
  if (notes.length > 0) return [noteCards(notes.slice(0, NOTES_SHOWN), seek)];
  const goals = notesUpTo(journal, tick).filter((note) => note.topic === "goal" || note.topic === "plan");
  return [
    text("No decision names it yet. Its side's latest aims are:", "faint"),
    noteCards(goals.slice(-2).reverse(), seek),
  ];
}
