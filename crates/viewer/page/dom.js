// Builds elements. Strings only ever become text nodes, so no name from a file can be markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {WeakMap<HTMLElement, string>} */
const lastInputs = new WeakMap();

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** Fills `parent` only if `inputs` have changed, since a button that is replaced while it is down is never clicked. @param {HTMLElement} parent @param {unknown} inputs @param {() => Child[]} build */
export function refill(parent, inputs, build) {
  const key = JSON.stringify(inputs);
  if (lastInputs.get(parent) !== key) fill(parent, ...build());
  lastInputs.set(parent, key);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties] @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  fill(made, ...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} className @param {...Child} children */
export const box = (className, ...children) => element("div", { className }, ...children);

/** @param {string} words @param {string} [className] */
export const text = (words, className = "") => element("p", { className }, words);

/** @param {string} title @param {...Child} children */
export const section = (title, ...children) =>
  element("section", { ariaLabel: title }, element("h2", {}, title), ...children);

/** @param {string} label @param {() => void} onclick @param {string} [className] */
export const button = (label, onclick, className = "") =>
  element("button", { type: "button", className, onclick: () => onclick() }, label);

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  (control.querySelector("input") ?? control).ariaLabel = label;
  return element("label", { className: "field" }, element("span", {}, label), control);
}

/** @param {string[]} options @param {(value: string) => void} onPick */
export function select(options, onPick) {
  const made = element("select", { onchange: () => onPick(made.value) });
  setOptions(made, options);
  return made;
}

/** @param {HTMLSelectElement} menu @param {string[]} options */
export const setOptions = (menu, options) => fill(menu, ...options.map((value) => element("option", { value }, value)));

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} onChange */
export function checkbox(label, checked, onChange) {
  const input = element("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  return element("label", {}, input, ` ${label}`);
}

/** Takes whole numbers from `min` to `max`; an empty box gives NaN. @param {number} min @param {number} max @param {(value: number) => void} onChange */
export function numberInput(min, max, onChange) {
  const input = element("input", { type: "number", min: String(min), max: String(max) });
  input.onchange = () => {
    input.valueAsNumber = Math.min(max, Math.max(min, Math.round(input.valueAsNumber)));
    onChange(input.valueAsNumber);
  };
  return input;
}

/** @param {(value: string) => void} onChange */
export function textInput(onChange) {
  const input = element("input", { type: "text", onchange: () => onChange(input.value.trim()) });
  return input;
}

/** @param {string} label @param {[number, number, number]} range least, greatest and step @param {(value: number) => void} onInput */
export function slider(label, range, onInput) {
  const [min, max, step] = range.map(String);
  const [input, output] = [element("input", { type: "range", min, max, step }), element("output")];
  const set = (/** @type {number} */ value) => (input.value = output.value = String(value));
  input.oninput = () => onInput(Number(set(input.valueAsNumber)));
  return { element: field(label, box("slider", input, output)), set };
}

/** A row of buttons of which one is down, at first the first. @param {string[]} options @param {(value: string) => void} onPick */
export function choice(options, onPick) {
  const set = (/** @type {string} */ value) =>
    buttons.forEach((each, index) => (each.ariaPressed = String(options[index] === value)));
  const buttons = options.map((value) => button(value, () => (set(value), onPick(value))));
  set(options[0]);
  return { element: box("choice", ...buttons), set };
}

/** A list of names and values. Rows without a value are left out. @param {[string, string | false | undefined][]} rows */
export const facts = (rows) =>
  element(
    "dl",
    {},
    ...rows.flatMap(([name, value]) => (value ? [element("dt", {}, name), element("dd", {}, value)] : [])),
  );

/** @param {string[]} heads @param {string[][]} rows */
export function grid(heads, rows) {
  const line = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, line("th", heads), ...rows.map((row) => line("td", row)));
}

/** @param {string | undefined} colour @param {...Child} children */
export function card(colour, ...children) {
  const made = element("li", {}, ...children);
  if (colour) made.style.borderColor = colour;
  return made;
}

/** @param {HTMLElement[]} items */
export const cards = (items) => element("ul", { className: "cards" }, ...items);

/** @param {string} words */
export const bold = (words) => element("b", {}, words);

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Unlike `Blob.text`, a `FileReader` honours a byte order mark. @param {Blob} blob @returns {Promise<string>} */
export function textOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
}

/** Asks the user for files. @param {(files: File[]) => void} onPick @param {Partial<HTMLInputElement>} [options] */
export function pickFiles(onPick, options) {
  const input = element("input", { type: "file", onchange: () => onPick([...(input.files ?? [])]), ...options });
  input.click();
}

/** A button that asks for files. @param {string} label @param {(files: File[]) => void} onPick @param {Partial<HTMLInputElement>} [options] */
export const fileButton = (label, onPick, options) => button(label, () => pickFiles(onPick, options));
