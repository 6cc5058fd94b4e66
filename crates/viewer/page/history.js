// The earlier and later states of something that is edited in the page.

const MOST_STEPS = 200;

/** @template State */
export class History {
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];

  /** To be called before `present` is changed. @param {State} present */
  remember(present) {
    [this.past, this.future] = [[...this.past, structuredClone(present)].slice(-MOST_STEPS), []];
  }

  /** @param {State} present */
  undo(present) {
    if (this.past.length > 0) this.future.push(present);
    return this.past.pop();
  }

  /** @param {State} present */
  redo(present) {
    if (this.future.length > 0) this.past.push(present);
    return this.future.pop();
  }
}
