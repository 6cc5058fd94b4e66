// One side's plans: a Gantt chart of the work round the present tick, and marks under the scrubber for the whole game.

import { box, fill, svg, text } from "../dom.js";
import { ENEMY, FRIEND, GREY, INK, PURPLE, pale } from "../draw/palette.js";
import { sentence, spaced } from "../words.js";
import { countUpTo } from "./recording.js";

const [LABEL_WIDTH, LONGEST_LABEL, HEAD, LEAST_ROW, LANE, MOST_LANES] = [122, 20, 14, 15, 4, 8];
/** The chart spans this share of the game, of which `PAST` lies behind the present. */
const [SPAN, PAST] = [0.25, 0.4];

/** @typedef {{label: string, start: number, end: number}} Step */
/** @typedef {{repair: boolean, note: Note, steps: Step[]}} Plan */
/** One try at a step. Its `outcome` is the note that ended it. @typedef {Step & {step: Step, outcome?: Note}} Try */
/** @typedef {Step & {isPlanned?: boolean, failure?: Note}} Bar */

/** @param {Note[]} journal */
function historyOf(journal) {
  /** @type {Map<number, Plan>} */
  const plans = new Map();
  /** @type {Try[]} */
  const tries = [];
  /** @type {Map<Step, Try>} */
  const underWay = new Map();
  for (const note of journal) {
    const { plan, step: news } = note.detail ?? {};
    if (plan) plans.set(plan.plan, { repair: plan.repair, note, steps: plan.steps });
    const step = news && plans.get(news.plan)?.steps[news.step];
    if (!step) continue;
    let current = underWay.get(step);
    if (!current)
      tries.push((current = { step, label: step.label, start: note.tick, end: note.tick + step.end - step.start }));
    underWay.set(step, current);
    if (news.state === "started") continue;
    Object.assign(current, { end: note.tick, outcome: note });
    underWay.delete(step);
  }
  return { plans: [...plans.values()], tries };
}

/** @param {Note | undefined} note */
const isFailure = (note) => note?.detail?.step?.state === "failed";

/** @param {string | number} x @param {number} y @param {string} glyph @param {string} colour @param {Note} note */
function mark(x, y, glyph, colour, note) {
  const made = svg(
    "text",
    { x, y, "text-anchor": "middle" },
    glyph,
    svg("title", {}, `${note.tick}: ${sentence(note)}`),
  );
  made.style.fill = colour;
  return made;
}

/** @param {string | number} x @param {Plan} plan */
const planMark = (x, { repair, note }) => mark(x, 11, repair ? "▲" : "|", repair ? PURPLE : GREY, note);

export class PlanChart {
  element = box("chart");
  strip = svg("svg", { role: "img", "aria-label": "Plans, repairs and failures" });
  #history = historyOf([]);
  #width = 0;
  #span = 1;

  /** @param {Side} side @param {number} ticks @param {(tick: number) => void} seek */
  build({ journal }, ticks, seek) {
    [this.#history, this.#width, this.#span] = [
      historyOf(journal),
      this.element.clientWidth,
      Math.max(1, SPAN * ticks),
    ];
    const x = (/** @type {Note} */ note) => `${(100 * note.tick) / Math.max(1, ticks)}%`;
    const seeking = (/** @type {SVGElement} */ made, /** @type {Note} */ note) =>
      Object.assign(made, { onclick: () => seek(note.tick) });
    fill(
      this.strip,
      ...this.#history.plans.map((plan) => seeking(planMark(x(plan.note), plan), plan.note)),
      ...journal.filter(isFailure).map((note) => seeking(mark(x(note), 11, "✕", ENEMY, note), note)),
    );
  }

  /** @param {number} tick */
  show(tick) {
    const plans = this.#history.plans.slice(
      0,
      countUpTo(this.#history.plans, tick, ({ note }) => note.tick),
    );
    const plan = plans.at(-1);
    if (!plan)
      return fill(
        this.element,
        text(
          this.#history.plans.length > 0 ? "No plan has been made yet." : "No plans are recorded for this side.",
          "faint",
        ),
      );
    const begin = Math.max(0, tick - PAST * this.#span);
    const x = (/** @type {number} */ at) =>
      LABEL_WIDTH + (this.#width - LABEL_WIDTH) * Math.min(1, Math.max(0, at - begin) / this.#span);
    const bars = this.#barsAt(tick, plan).filter((bar) => bar.end >= begin && bar.start < begin + this.#span);
    let height = HEAD;
    const rows = [...new Set(bars.map((bar) => bar.label))].sort().map((label) => {
      const row = chartRow(
        label,
        bars.filter((bar) => bar.label === label),
        x,
      );
      row.element.setAttribute("transform", `translate(0 ${height})`);
      height += row.height;
      return row.element;
    });
    const chart = svg(
      "svg",
      { height: height + HEAD, role: "img", "aria-label": "Gantt chart" },
      ...plans.filter(({ note }) => note.tick >= begin).map((each) => planMark(x(each.note.tick), each)),
      ...rows,
      svg("line", { x1: x(tick), x2: x(tick), y1: HEAD, y2: height, stroke: INK }),
      svg("text", { x: LABEL_WIDTH, y: height + 12 }, String(Math.round(begin))),
      svg("text", { x: this.#width, y: height + 12, "text-anchor": "end" }, `tick ${Math.round(begin + this.#span)}`),
    );
    fill(
      this.element,
      chart,
      text(`${plan.repair ? "▲ Repair at" : "Tick"} ${plan.note.tick}: ${sentence(plan.note)}`, "faint"),
    );
  }

  /** The work done by `tick`, and what `plan` then still held. @param {number} tick @param {Plan} plan @returns {Bar[]} */
  #barsAt(tick, plan) {
    const tries = this.#history.tries.slice(
      0,
      countUpTo(this.#history.tries, tick, (each) => each.start),
    );
    const begun = new Set(tries.map((each) => each.step));
    const worked = tries.map(({ label, start, end, outcome }) => ({
      label,
      start,
      end: Math.min(end, tick),
      failure: end <= tick && isFailure(outcome) ? outcome : undefined,
    }));
    return [...worked, ...plan.steps.filter((step) => !begun.has(step)).map((step) => ({ ...step, isPlanned: true }))];
  }
}

/** All the bars of one kind of step, with those that overlap in lanes of their own. @param {string} label @param {Bar[]} bars @param {(tick: number) => number} x */
function chartRow(label, bars, x) {
  /** @type {number[]} the tick at which each lane comes free */
  const frees = [];
  const lanes = bars.map(({ start, end }) => {
    const free = frees.findIndex((tick) => tick <= start);
    const lane = free < 0 ? frees.length : free;
    frees[lane] = end;
    return lane;
  });
  const height = Math.max(LEAST_ROW, LANE * Math.min(MOST_LANES, frees.length) + 4);
  const lane = (height - 4) / frees.length;
  const rectangles = bars.map(({ start, end, isPlanned }, index) =>
    svg("rect", {
      x: x(start),
      y: 2 + lane * lanes[index],
      width: Math.max(1, x(end) - x(start) - 1),
      height: 0.8 * lane,
      fill: isPlanned ? pale(FRIEND) : FRIEND,
      stroke: FRIEND,
      "stroke-width": isPlanned ? 0.4 : 0,
    }),
  );
  const failures = bars.flatMap(({ end, failure }) =>
    failure ? [mark(x(end), height / 2 + 4, "✕", ENEMY, failure)] : [],
  );
  const words = spaced(label);
  const name = svg(
    "text",
    { y: height / 2 + 4 },
    words.length > LONGEST_LABEL ? `${words.slice(0, LONGEST_LABEL - 1)}…` : words,
    svg("title", {}, words),
  );
  return { height, element: svg("g", {}, name, ...rectangles, ...failures) };
}
