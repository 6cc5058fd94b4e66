// Asks how to read a map that comes in several files, or that does not say what blocks.

import { box, button, checkbox, element, field, select, text, textInput } from "./dom.js";

/** What a file may be. Apart from the first two, each is the name of a reading option. */
const ROLES = [
  "map",
  "tileset or template",
  "project",
  "legend",
  "heights",
  "buildable",
  "unknown",
  "objects",
  "obstacles",
];
/** The role first offered for a file, by its name. @type {[RegExp, string][]} */
const LIKELY_ROLES = [
  [/\.(tsx|tsj|tx|tj)$/i, "tileset or template"],
  [/\.tiled-project$/i, "project"],
  [/\.toml$/i, "legend"],
  [/\.geojson$/i, "obstacles"],
  [/height.*\.png$/i, "heights"],
  [/buildable.*\.png$/i, "buildable"],
  [/unknown.*\.png$/i, "unknown"],
  [/objects.*\.json$/i, "objects"],
];

const list = (/** @type {string} */ words) => words.split(",").map((word) => word.trim());
/** Each option's name, its flag, and how its text is read; a switch has no text. @type {Record<string, [string, string, ((words: string) => unknown)?][]>} */
const OPTIONS = {
  "Tiled maps": [
    ["layers", "--layer", list],
    ["floors", "--floor", list],
    ["properties", "--property", list],
    ["tiles", "--tiles", (words) => list(words).map(Number)],
    ["kind_property", "--kind-property", String],
    ["cells_per_tile", "--cells-per-tile", Number],
    ["tile_shapes", "--tile-shapes"],
  ],
  "PNG maps": [
    ["threshold", "--threshold", Number],
    ["invert", "--invert"],
    ["as_heights", "--as-heights"],
  ],
  Heights: [["height_scale", "--height-scale", Number]],
};

/** @param {File[]} files @param {string} cause why the question is asked @param {(file: string, options: object) => void} open */
export function askHowToRead(files, cause, open) {
  /** @type {Record<string, unknown>} */
  const options = {};
  const roles = files.map(({ name }) =>
    Object.assign(
      select(ROLES, () => {}),
      { value: LIKELY_ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? "map" },
    ),
  );
  const named = (/** @type {string} */ role) =>
    files.filter((_, index) => roles[index].value === role).map((file) => file.name);
  const controls = Object.entries(OPTIONS).flatMap(([title, group]) => [
    element("h2", {}, title),
    ...group.map(([option, flag, read]) =>
      read
        ? field(
            flag,
            textInput((words) => (options[option] = words ? read(words) : undefined)),
          )
        : checkbox(flag, false, (isOn) => (options[option] = isOn)),
    ),
  ]);
  const message = text(cause, "bad");
  const submit = () => {
    if (named("map").length !== 1) return void (message.textContent = "Exactly one of the files must be the map.");
    for (const role of ROLES.slice(2)) options[role] = role === "obstacles" ? named(role) : named(role)[0];
    dialog.close();
    open(named("map")[0], options);
  };
  const dialog = element(
    "dialog",
    { ariaLabel: "How to read the map", onclose: () => dialog.remove() },
    box(
      "stack",
      element("h3", {}, "How to read the map"),
      message,
      ...files.map(({ name }, index) => field(name, roles[index])),
      ...controls,
      box(
        "row",
        button("Open", submit, "primary"),
        button("Cancel", () => dialog.close()),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
