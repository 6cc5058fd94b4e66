// Menus for the profile and the method, which always show what the open map was analysed with.

import { field, select } from "./dom.js";
import { attempt } from "./status.js";

/** @param {import("./table.js").Table} table @param {string} label @param {"profile" | "method"} setting @param {string[]} options */
export function settingField(table, label, setting, options) {
  const show = () => (menu.value = table.terrain.analysis[setting]);
  /** @type {HTMLSelectElement} */
  const menu = select(options, (value) => attempt(() => table.reanalyse({ [setting]: value }).finally(show)));
  table.addEventListener("change", show);
  show();
  return field(label, menu);
}
