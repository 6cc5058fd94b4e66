// The form for a new game.

import { box, button, element, field, fileButton, numberInput, section, select, text, textOf } from "../dom.js";
import { attempt } from "../status.js";

const GAMES = new Map([
  ["Game 5: towns", 5],
  ["Game 3: marines", 3],
]);
const MAPS = ["A new one", "The one in Terrain"];
const [NOBODY, FILE] = ["nobody", "file"];
const MOST_ARMY = 200;

/** @param {Choices} choices @param {(lineup: object) => void} begin @param {(file: File) => void} resume */
export function lobby({ doctrines, scripts }, begin, resume) {
  const menu = (/** @type {string[]} */ options, value = options[0]) =>
    Object.assign(
      select(options, () => {}),
      { value },
    );
  const number = (/** @type {number} */ most, /** @type {number} */ value) =>
    Object.assign(
      numberInput(0, most, () => {}),
      { value: String(value) },
    );
  const players = [...doctrines, ...scripts];
  const [game, map] = [menu([...GAMES.keys()]), menu(MAPS)];
  const [opponent, second, ally] = [menu(players, "easy"), menu([NOBODY, ...players]), menu([NOBODY, ...players])];
  const [seed, army] = [number(1e9, 1), number(MOST_ARMY, 0)];
  /** @type {string | undefined} */
  let doctrine;
  const takeDoctrine = async (/** @type {File} */ file) => {
    doctrine = await textOf(file);
    for (const each of [opponent, second, ally]) {
      each.querySelector(`[value=${FILE}]`)?.remove();
      each.append(element("option", { value: FILE }, file.name));
    }
    opponent.value = FILE;
  };
  const start = () =>
    begin({
      game: GAMES.get(game.value),
      seed: seed.valueAsNumber || 0,
      opponents: [opponent.value, second.value].filter((name) => name !== NOBODY),
      ally: ally.value === NOBODY ? undefined : ally.value,
      doctrine,
      army: army.valueAsNumber || 0,
      is_on_open_map: map.selectedIndex > 0,
    });
  return box(
    "",
    section(
      "New game",
      element("h3", {}, "Play the AI"),
      text("Gather, build, and destroy its base, under fog. Afterwards it tells you why it did each thing."),
      field("Game", game),
      field("Opponent", opponent),
      text("The levels are easy, medium and hard. The rest are its personalities, and scripts.", "faint"),
      box("row", button("Start the game", start, "primary")),
    ),
    section(
      "More choices",
      field("Your ally", ally),
      field("Second opponent", second),
      field("Map", map),
      text("Of your map it takes the walls. The game lays out its own bases, resources and water.", "faint"),
      field("Seed", seed),
      field("Starting army", army),
      box(
        "row",
        fileButton("Use a doctrine file…", ([file]) => attempt(() => takeDoctrine(file))),
        fileButton("Resume a saved game…", ([file]) => resume(file)),
      ),
    ),
  );
}
