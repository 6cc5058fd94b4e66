// The panel's part for the selection: what it is, what it can do and make, and its queue.

import { box, button, element, refill, text } from "../dom.js";
import { capitalised, spaced } from "../words.js";

const MANY = 5;

/** @typedef {import("./hand.js").Hand} Hand */

export class Card {
  #summary = text("");
  #actions = box("stack");
  #queue = box("stack");
  element = box("stack", this.#summary, this.#actions, this.#queue);

  /** @param {Hand} hand */
  constructor(hand) {
    this.hand = hand;
    this.game = hand.game;
  }

  /** Its buttons are made again only when they change, so that no click is lost to a frame. */
  show() {
    const [units, { frame }] = [this.hand.selection.units, this.game];
    const kinds = [...new Set(units.filter((unit) => !unit.unfinished).map((unit) => unit.kind))];
    const hasGuests = frame.units.some(({ inside }) => inside !== undefined && this.hand.selection.ids.has(inside));
    this.#summary.textContent = this.#describe(units);
    refill(this.#actions, [kinds, hasGuests, frame.may_make, frame.may_research], () => [
      box("row", ...this.#commands(kinds), hasGuests && button("Unload", () => this.hand.order({ do: "unload" }))),
      box("menu", ...this.#products(kinds), ...this.#upgrades(kinds)),
    ]);
    for (const each of this.#actions.querySelectorAll("button")) {
      /** @type {number[]} */
      const cost = JSON.parse(each.dataset.cost ?? "[]");
      each.classList.toggle(
        "dear",
        cost.some((amount, resource) => amount > frame.stock[resource]),
      );
    }
    const makers = units.filter((unit) => this.game.kindOf(unit).speed === 0);
    const queues = makers.map((unit) => [unit.id, frame.desk.queues[unit.id]]);
    refill(this.#queue, queues, () => makers.map((unit) => this.#queueOf(unit)));
  }

  /** @param {Piece[]} units */
  #describe(units) {
    const { game, hand } = this;
    const one = units.length === 1 ? units[0] : units.length === 0 ? hand.inspected : undefined;
    if (one) {
      const [kind, { hit_points: left }] = [game.kindOf(one), game.units.get(one.id) ?? one];
      const state = kind.deposit
        ? game.rules.resources[kind.deposit.resource]
        : `${left} of ${kind.hit_points} hit points`;
      const owner = one.owner ? ` of ${game.facts.players[one.owner]}` : "";
      return `${capitalised(spaced(kind.name))}${owner}: ${one.unfinished ? "being built" : state}`;
    }
    const names = units.map((unit) => spaced(game.kindOf(unit).name));
    const counts = [...new Set(names)].map((name) => `${names.filter((each) => each === name).length} × ${name}`);
    return counts.join(", ") || "Nothing. Click a unit, or drag a box round several.";
  }

  /** @param {number[]} ids */
  #commands(ids) {
    const [{ hand }, kinds] = [this, ids.map((id) => this.game.rules.kinds[id])];
    if (!kinds.some((kind) => kind.speed > 0)) return [];
    const modes = kinds.find((kind) => kind.modes.length > 0)?.modes ?? [];
    const keyed = (/** @type {string} */ label, /** @type {() => void} */ act) =>
      Object.assign(button(label, act), { title: `Key: ${label[0]}` });
    return [
      keyed("Move", () => hand.setMode({ name: "move" })),
      keyed("Attack", () => hand.setMode({ name: "attack" })),
      keyed("Stop", () => hand.order({ do: "stop" })),
      keyed("Hold", () => hand.order({ do: "hold" })),
      ...modes.map(({ name }, mode) => button(capitalised(spaced(name)), () => hand.order({ do: "mode", mode }))),
      modes.length > 0 && button("Usual mode", () => hand.order({ do: "mode", mode: null })),
    ];
  }

  /** @param {number[]} makers */
  #products(makers) {
    const { game, hand } = this;
    return game.rules.kinds.flatMap((product, kind) => {
      const maker = product.made_by.find((id) => makers.includes(id));
      if (maker === undefined) return [];
      const act = (/** @type {MouseEvent} */ { shiftKey }) => {
        if (game.rules.kinds[maker].speed > 0) return hand.setMode({ name: "build", kind });
        for (let count = shiftKey ? MANY : 1; count > 0; count--) hand.order({ do: "train", kind });
      };
      const needs = [...product.needs.map((id) => ({ kind: id })), ...(product.requires ?? [])];
      return [this.#offer(product, game.frame.may_make[kind], needs, act)];
    });
  }

  /** @param {number[]} makers */
  #upgrades(makers) {
    const { game, hand } = this;
    return game.rules.upgrades.flatMap((product, upgrade) => {
      const isOffered = [product.researched_by, ...(product.also_researched_by ?? [])].some((id) =>
        makers.includes(id),
      );
      if (!isOffered || game.frame.researched.includes(upgrade)) return [];
      const needs = [...product.needs.map((id) => ({ upgrade: id })), ...(product.requires ?? [])];
      return [
        this.#offer(product, game.frame.may_research[upgrade], needs, () => hand.order({ do: "research", upgrade })),
      ];
    });
  }

  /** @param {{name: string, cost: number[]}} product @param {boolean} isOpen @param {Need[]} needs @param {(event: MouseEvent) => void} onclick */
  #offer({ name, cost }, isOpen, needs, onclick) {
    const price = cost.flatMap((amount, index) => (amount ? [`${amount} ${this.game.rules.resources[index]}`] : []));
    const lack = needs.length > 0 ? `needs ${needs.map((need) => this.#nameOf(need)).join(", ")}` : "at its limit";
    const [label, terms] = [capitalised(spaced(name)), isOpen ? price.join(", ") : lack];
    const made = element("button", { type: "button", disabled: !isOpen, ariaLabel: label, title: terms, onclick });
    made.append(label, element("small", {}, terms));
    made.dataset.cost = JSON.stringify(cost);
    return made;
  }

  /** @param {Need} need @returns {string} */
  #nameOf({ kind, upgrade, count, any, all, without }) {
    const { kinds, upgrades } = this.game.rules;
    const parts = (any ?? all)?.map((need) => this.#nameOf(need)).join(any ? " or " : " and ");
    if (count) {
      const members = kinds.filter((each) => each.classes?.includes(count.class));
      return `${count.count} × ${members.map(({ name }) => spaced(name)).join(" or ")}`;
    }
    if (without !== undefined) return `no ${spaced(upgrades[without].name)}`;
    return parts ?? spaced(kind === undefined ? upgrades[upgrade ?? 0].name : kinds[kind].name);
  }

  /** @param {Piece} maker */
  #queueOf(maker) {
    const { rules, frame } = this.game;
    const items = this.game.errandsOf(maker).flatMap(({ task }, index) => {
      const product = rules.kinds[task?.kind ?? -1] ?? rules.upgrades[task?.upgrade ?? -1];
      const cancel = () => this.hand.order({ do: "cancel", index }, false, [maker.id]);
      return product ? [Object.assign(button(`${spaced(product.name)} ✕`, cancel), { title: "Cancel" })] : [];
    });
    const state = frame.desk.queues[maker.id]?.status === "paid" ? "Making" : "Waiting for stock or room";
    return items.length > 0 && box("row queue", text(`${state}:`, "faint"), ...items);
  }
}
