// The panel's part for command by intent: what is handed to the AI, and what it makes of that.

import { bold, box, button, card, cards, checkbox, field, refill, select, text, textInput } from "../dom.js";
import { PURPLE } from "../draw/palette.js";
import { clock, counted, position, sentence } from "../words.js";

const NOTES_SHOWN = 4;

export class Delegation {
  #groups = box("stack");
  #notes = box("stack");

  /** @param {import("./hand.js").Hand} hand @param {string[]} tasks */
  constructor(hand, tasks) {
    this.hand = hand;
    this.game = hand.game;
    const [task, purpose] = [select(tasks, () => {}), textInput(() => {})];
    purpose.placeholder = "in order to…";
    const intent = () => ({ task: task.value, purpose: purpose.value.trim() });
    this.handOver = button("Hand over the selection", () => hand.setMode({ name: "axis", intent }));
    const economy = checkbox("The AI runs my economy", this.game.frame.runs_economy, (isOn) =>
      this.game.send({ to: "economy", is_handed: isOn }),
    );
    const form = [field("Task", task), field("Purpose", purpose), box("row", this.handOver)];
    this.element = box("stack", economy, ...form, this.#groups, this.#notes);
  }

  show() {
    const { game, hand } = this;
    const isSoldier = (/** @type {Piece} */ unit) => game.kindOf(unit).speed > 0 && !game.facts.workers[unit.kind];
    this.handOver.disabled = !hand.selection.units.some(isSoldier);
    const entry = (/** @type {Group} */ { name, task, objective = [], purpose, members = [] }) =>
      card(
        PURPLE,
        bold(name),
        button("Take back", () => hand.order({ do: "stop" }, false, members), "link"),
        text(`${counted(members.length, "unit")} to ${task} ${position(objective)}${purpose ? `: ${purpose}` : ""}`),
      );
    const standing = game.frame.groups.map(({ name, members }) => [name, members]);
    refill(this.#groups, standing, () => [standing.length > 0 && cards(game.frame.groups.map(entry))]);
    refill(this.#notes, game.notes.length, () => {
      const told = (/** @type {GameFrame["notes"][0]} */ note) =>
        card(undefined, bold(clock(note.tick / game.facts.ticks_per_second)), sentence(note));
      return [game.notes.length > 0 && cards(game.notes.slice(-NOTES_SHOWN).reverse().map(told))];
    });
  }
}
