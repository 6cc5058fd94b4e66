// One side's plans: the one in force as a Gantt chart, and all of them as marks under the scrubber.

import { box, element, fill, svg, text } from "../dom.js";
import { ENEMY, FRIEND, GREY, INK, PURPLE, pale } from "../draw/palette.js";
import { sentence, spaced } from "../words.js";
import { countUpTo } from "./recording.js";

const [ROW, LABEL_WIDTH, MARGIN, LONGEST_LABEL] = [15, 150, 22, 26];

/** @typedef {{label: string, start: number, end: number, news: {tick: number, state: string, note: Note}[]}} Step */
/** @typedef {{number: number, repair: boolean, note: Note, steps: Step[]}} Plan */

/** @param {Note[]} journal */
function plansOf(journal) {
  /** @type {Map<number, Plan>} */
  const plans = new Map();
  for (const note of journal) {
    const { plan, step } = note.detail ?? {};
    if (plan)
      plans.set(plan.plan, {
        number: plan.plan,
        repair: plan.repair,
        note,
        steps: plan.steps.map((each) => ({ ...each, news: [] })),
      });
    if (step) plans.get(step.plan)?.steps[step.step]?.news.push({ tick: note.tick, state: step.state, note });
  }
  return [...plans.values()];
}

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

export class PlanChart {
  element = box("chart");
  heading = element("h2", {}, "Plan");
  strip = svg("svg", { role: "img", "aria-label": "Plans, repairs and failures" });
  /** @type {Plan[]} */
  #plans = [];
  #width = 0;

  /** @param {Side} side @param {number} ticks @param {(tick: number) => void} seek */
  build(side, ticks, seek) {
    [this.#plans, this.#width] = [plansOf(side.journal), this.element.clientWidth];
    /** @type {(note: Note, glyph: string, colour: string) => SVGElement} */
    const event = (note, glyph, colour) =>
      Object.assign(mark(`${(100 * note.tick) / Math.max(1, ticks)}%`, 11, glyph, colour, note), {
        onclick: () => seek(note.tick),
      });
    const failures = side.journal.filter((note) => note.detail?.step?.state === "failed");
    const plans = this.#plans.map(({ note, repair }) => (repair ? event(note, "▲", PURPLE) : event(note, "|", GREY)));
    fill(this.strip, ...plans, ...failures.map((note) => event(note, "✕", ENEMY)));
  }

  /** @param {number} tick */
  show(tick) {
    const plan = this.#plans[countUpTo(this.#plans, tick, ({ note }) => note.tick) - 1];
    this.heading.textContent = plan
      ? `Plan ${plan.number}${plan.repair ? ": ▲ a repair" : ""}, made at tick ${plan.note.tick}`
      : "Plan";
    if (!plan)
      return fill(
        this.element,
        text(this.#plans.length > 0 ? "No plan has been made yet." : "No plans are recorded for this side.", "faint"),
      );
    const begin = plan.note.tick;
    const end = Math.max(begin + 1, ...plan.steps.flatMap((step) => [step.end, ...step.news.map((news) => news.tick)]));
    const x = (/** @type {number} */ at) =>
      LABEL_WIDTH +
      ((this.#width - LABEL_WIDTH - MARGIN) * (Math.min(end, Math.max(begin, at)) - begin)) / (end - begin);
    const height = ROW * plan.steps.length + 2;
    fill(
      this.element,
      text(sentence(plan.note), "caption"),
      svg(
        "svg",
        { height, role: "img", "aria-label": "Gantt chart" },
        ...plan.steps.map((step, index) => stepRow(step, ROW * index, x, tick)),
        svg("line", { x1: x(tick), x2: x(tick), y2: height, stroke: INK }),
      ),
    );
  }
}

/** The planned span as an outline, and inside it what has really happened by `tick`. @param {Step} step @param {number} y @param {(tick: number) => number} x @param {number} tick */
function stepRow({ label, start, end, news }, y, x, tick) {
  const known = news.filter((each) => each.tick <= tick);
  /** @type {(from: number, to: number, inset: number, style: Record<string, string>) => SVGElement} */
  const bar = (from, to, inset, style) =>
    svg("rect", { x: x(from), y: y + inset, width: Math.max(2, x(to) - x(from)), height: ROW - 2 * inset, ...style });
  const happenings = known.map(({ state, tick: at, note }, index) => {
    if (state === "started") return bar(at, known[index + 1]?.tick ?? tick, 5, { fill: FRIEND });
    return state === "failed" ? mark(x(at), y + 12, "✕", ENEMY, note) : mark(x(at) + 7, y + 12, "✓", INK, note);
  });
  const words = spaced(label);
  return svg(
    "g",
    {},
    svg("title", {}, `${words}: planned for ticks ${start} to ${end}`),
    svg("text", { y: y + 11 }, words.length > LONGEST_LABEL ? `${words.slice(0, LONGEST_LABEL - 1)}…` : words),
    bar(start, end, 2, { fill: pale(FRIEND), stroke: FRIEND, "stroke-width": "0.5" }),
    ...happenings,
  );
}
