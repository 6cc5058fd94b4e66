// A sketch in the panel: the selected groups' orders, and how the whole is understood.

import {
  bold,
  box,
  button,
  card,
  cards,
  choice,
  element,
  field,
  fill,
  numberInput,
  section,
  select,
  text,
  textInput,
} from "../dom.js";
import { series } from "../draw/palette.js";
import { redraw } from "../status.js";
import { isSameName } from "./sketch.js";

const MOST_UNITS = 500;
const LATEST_HOUR = 1_000_000;

/** @typedef {import("./sketch.js").Sketch} Sketch */

/** @param {import("./easel.js").Easel} easel @param {string[]} tools */
export function sketchTools(easel, tools) {
  const { sketch } = easel;
  const [undo, redo] = [button("Undo", () => sketch.undo()), button("Redo", () => sketch.redo())];
  sketch.addEventListener(
    "change",
    () => ([undo.disabled, redo.disabled] = [sketch.history.past.length === 0, sketch.history.future.length === 0]),
  );
  const picker = choice(tools, (tool) => ((easel.tool = tool), redraw()));
  return box("row", tools.length > 1 && picker.element, undo, redo);
}

/** @param {Sketch} sketch @param {string[]} tasks @param {() => boolean} [canRegroup] whether groups may be resized, added and removed */
export function ordersSection(sketch, tasks, canRegroup = () => true) {
  const set = (/** @type {Partial<Group>} */ fields) => sketch.editSelected((group) => Object.assign(group, fields));
  const rename = (/** @type {string} */ name) => {
    const isFree =
      name && sketch.groups.every((group) => group === sketch.selected[0] || !isSameName(group.name, name));
    if (isFree) sketch.rename(sketch.selected[0], name);
  };
  const inputs = {
    name: textInput(rename),
    units: numberInput(1, MOST_UNITS, (units) => units && set({ units })),
    task: select(tasks, (task) => set({ task })),
    purpose: textInput((purpose) => set({ purpose })),
    in_position_at: numberInput(0, LATEST_HOUR, (hour) =>
      set({ in_position_at: Number.isNaN(hour) ? undefined : hour }),
    ),
  };
  Object.assign(inputs.purpose, { placeholder: "in order to…" });
  Object.assign(inputs.in_position_at, { placeholder: "as soon as it can" });
  const [split, remove] = [button("Split", () => sketch.split()), button("Remove", () => sketch.removeSelected())];
  const together = button("All arrive together", () => setCommonHour(sketch));
  sketch.addEventListener("change", () => {
    const { selected, groups } = sketch;
    for (const [key, input] of Object.entries(inputs)) {
      const values = new Set(selected.map((group) => group[/** @type {keyof Group} */ (key)]));
      const shown = values.size === 1 ? String([...values][0] ?? "") : "";
      // An answer from the server must not wipe what is being typed.
      if (input !== document.activeElement || input.dataset.shown !== shown) input.value = input.dataset.shown = shown;
      input.disabled = selected.length === 0;
    }
    inputs.name.disabled = selected.length !== 1;
    inputs.units.disabled ||= !canRegroup();
    split.disabled = selected.length !== 1 || selected[0].units < 2 || !canRegroup();
    remove.disabled = selected.length === 0 || selected.length === groups.length || !canRegroup();
    together.disabled = !sketch.reading;
  });
  const strength = box("row naming", inputs.name, Object.assign(inputs.units, { ariaLabel: "Units", title: "Units" }));
  const fields = [
    field("Name and units", strength),
    field("Task", inputs.task),
    field("Purpose", inputs.purpose),
    field("In position at", inputs.in_position_at),
  ];
  return section("Orders", groupChips(sketch), ...fields, box("row", together, split, remove));
}

/** @param {Sketch} sketch */
function setCommonHour(sketch) {
  const hour = Math.ceil(Math.max(0, ...(sketch.reading?.groups ?? []).map((group) => group.earliest)));
  sketch.edit(({ orders }) => orders.groups.forEach((group) => (group.in_position_at = hour)));
}

/** @param {Sketch} sketch */
function groupChips(sketch) {
  const chips = box("choice");
  const all = button("All", () => sketch.select(sketch.groups.keys()));
  /** @type {HTMLButtonElement[]} kept, so that a redraw between press and release does not swallow a click */
  const kept = [];
  sketch.addEventListener("change", () => {
    sketch.groups.forEach(({ name }, index) => {
      kept[index] ??= element("button", { type: "button", onclick: (event) => sketch.pick(index, event.shiftKey) });
      if (kept[index].textContent !== name) kept[index].textContent = name;
      kept[index].ariaPressed = String(sketch.selection.has(index));
    });
    if (chips.children.length !== sketch.groups.length + 1) fill(chips, ...kept.slice(0, sketch.groups.length), all);
  });
  return chips;
}

/** @param {Sketch} sketch */
export function readingSection(sketch) {
  const body = box("stack");
  sketch.addEventListener("change", () => {
    const entries = (sketch.reading?.groups ?? []).map((group, index) =>
      card(series(index), bold(group.name), verdict(group, sketch.groups[index]?.in_position_at), text(group.reason)),
    );
    fill(body, sketch.fault && text(`✕ ${sketch.fault}`, "bad"), cards(entries));
  });
  return section("As understood", body);
}

/** @param {ResolvedGroup} group @param {number | undefined} hour */
function verdict({ reachable, missed_hour: missed }, hour) {
  if (!reachable) return element("span", { className: "bad" }, "✕ has no way there");
  if (missed !== null) return element("span", { className: "bad" }, `✕ cannot meet ${missed}`);
  return hour !== undefined && element("span", { className: "good" }, `✓ can meet ${hour}`);
}
