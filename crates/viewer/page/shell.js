// The frame round the tabs: which one is shown, and the keys that work in all of them.

import { Board } from "./board.js";
import { button, byId, fill } from "./dom.js";
import { dismissNotice, paintWith, redraw } from "./status.js";

export class Shell {
  #board = new Board();
  /** @type {Map<Tab, HTMLElement>} */
  #buttons = new Map();

  constructor() {
    paintWith(() => {
      const hint = this.#board.tab?.hint() ?? "";
      if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
      this.#board.paint();
    });
    document.onkeydown = (event) => this.#onKey(event);
  }

  get tab() {
    return this.#board.tab;
  }

  /** @param {Tab[]} tabs */
  offer(tabs) {
    for (const tab of tabs)
      this.#buttons.set(
        tab,
        Object.assign(
          button(tab.name, () => (dismissNotice(), this.show(tab))),
          { role: "tab" },
        ),
      );
    fill(byId("tabs"), ...this.#buttons.values());
  }

  /** The tab that was shown before the page was reloaded. */
  get earlierTab() {
    return [...this.#buttons.keys()].find((tab) => tab.name === history.state);
  }

  /** @param {Tab} tab */
  show(tab) {
    history.replaceState(tab.name, "");
    if (this.#board.tab?.aim && tab !== this.#board.tab) this.#board.view.isFitted = true;
    this.#board.tab?.leave?.();
    this.#board.tab = tab;
    this.#buttons.forEach((each, its) => (each.ariaSelected = String(its === tab)));
    fill(byId("tools"), tab.tools);
    fill(byId("panel"), tab.panel);
    fill(byId("dock"), tab.dock);
    byId("panel").scrollTop = 0;
    tab.enter?.();
    redraw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") dismissNotice();
    const isTyping = isTypedInto(event);
    if (!isTyping && !event.altKey && this.tab?.key?.(event)) return event.preventDefault();
    if (isTyping || !(event.ctrlKey || event.metaKey)) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.tab?.redo?.();
    else this.tab?.undo?.();
  }
}

/** Whether the key is text for a field, or the first letter of a menu's choice. @param {KeyboardEvent} event */
function isTypedInto({ target, key, ctrlKey, metaKey }) {
  if (target instanceof HTMLInputElement) return ["text", "number"].includes(target.type);
  if (!(target instanceof HTMLSelectElement) || ctrlKey || metaKey || !/^\p{L}$/u.test(key)) return false;
  return [...target.options].some(({ text }) => text.toLowerCase().startsWith(key.toLowerCase()));
}
