// The Play tab: a game against the AI, in real time and under fog.

import { box, button, byId, download, element, fill, section, select, text } from "../dom.js";
import { drawChokepoints, drawObjects } from "../draw/features.js";
import { Card } from "../play/card.js";
import { Delegation } from "../play/delegation.js";
import { Game, PERSON } from "../play/game.js";
import { Hand } from "../play/hand.js";
import { lobby } from "../play/lobby.js";
import { Minimap } from "../play/minimap.js";
import { Scene } from "../play/scene.js";
import { call } from "../server.js";
import { animate, attempt, dismissNotice, notify, redraw } from "../status.js";
import { clock, spaced } from "../words.js";

const SPEEDS = ["0.5×", "1×", "2×", "4×", "16×"];
const FIRST_PIXELS_A_CELL = 19;
const COMPLAINT_MS = 4000;
const HINTS = {
  usual: "Drag to select. Right-click to move, gather, attack or set a rally point; Shift queues. Right-drag pans.",
  move: "Click where they should go.",
  attack: "Click a target, or the ground to fight your way there.",
  build: "Click to place it; with Shift, several. A right click cancels.",
  axis: "Draw the way that they should take, ending at the objective, or just click the objective.",
};
const KEYS =
  "A attack, M move, S stop, H hold, P pause, L look at an attack. Ctrl or Shift with 1 to 9 makes a control group, and the digit " +
  "selects it. A double click selects all of a kind. Shift trains five.";

/** @implements {Tab} */
export class PlayTab {
  name = "Play";
  /** @type {{game: Game, hand: Hand, scene: Scene, minimap: Minimap, parts: {show(): void}[]} | undefined} */
  #shown;
  /** @type {{at: Point, scale?: number} | undefined} where the view is to go */
  #look;
  /** @type {{at: Point, scale: number} | undefined} where it last was */
  #lastLook;
  #complaint = { words: "", time: -Infinity };
  #go = button("Pause", () => this.#togglePause(), "primary");
  #speed = Object.assign(
    select(SPEEDS, () => this.#refresh()),
    { value: "1×", ariaLabel: "Game speed" },
  );
  #standing = element("output", { className: "stock", ariaLabel: "Stock" });
  #idle = button("Idle workers", () => this.#shown?.hand.selectIdleWorkers());
  #playing = box("");
  #ending = section("Last game");

  /** @param {import("../table.js").Table} table @param {Choices} choices @param {(packet: Packet<any>, mind: number) => void} showReplay */
  constructor(table, choices, showReplay) {
    this.table = table;
    this.choices = choices;
    this.showReplay = showReplay;
    const begin = (/** @type {object} */ lineup) =>
      attempt(async () => this.#open(await call("new_game", lineup)).run());
    this.lobby = lobby(choices, begin, (file) => this.resume(file));
    this.tools = box("row", this.#go, this.#speed);
    this.dock = box("", this.#standing);
    this.panel = box("", this.#ending, this.lobby, this.#playing);
    document.addEventListener("visibilitychange", () => document.hidden && this.#shown?.game.pause());
    this.#refresh();
  }

  /** Takes up the game that the server holds. It waits, paused. @param {boolean} reviews whether to open it in Replay if it is over */
  async restore(reviews) {
    const game = this.#open(await call("open_game"));
    if (!game.frame.outcome) return;
    this.#end(game);
    if (reviews) await this.#review();
  }

  /** Opens a saved game. It waits, paused. @param {File} file */
  resume(file) {
    return attempt(async () => {
      this.#shown?.game.pause();
      const replaced = this.#shown && new File([(await call("save_game")).blobs.file], "The earlier game");
      const game = this.#open(await call("open_game", {}, [file]));
      game.keep();
      if (game.frame.outcome) this.#end(game);
      if (replaced)
        notify(`${file.name} has replaced your game.`, [button("Bring it back", () => this.resume(replaced))]);
    });
  }

  #review() {
    return attempt(async () => this.showReplay(await call("game_replay"), 1));
  }

  /** @param {Packet<GameFacts & GameFrame>} packet */
  #open(packet) {
    dismissNotice();
    const game = new Game(packet);
    const hand = new Hand(game, (at) => ((this.#look = { at }), redraw()));
    const [scene, card, delegation] = [new Scene(hand), new Card(hand), new Delegation(hand, this.choices.tasks)];
    const minimap = new Minimap(scene);
    this.#shown = { game, hand, scene, minimap, parts: [card, delegation] };
    const buildings = game.own.filter((unit) => game.kindOf(unit).speed === 0);
    this.#look = { at: buildings[0]?.position ?? [0, 0], scale: FIRST_PIXELS_A_CELL };
    const save = async () => download("fieldcraft.game", (await call("save_game")).blobs.file);
    const resign = () =>
      notify("Give the game up, and see its replay?", [button("Yes, resign", () => game.send({ to: "resign" }))]);
    const buttons = [
      this.#idle,
      button("Army", () => hand.selectArmy()),
      button("Save game", () => attempt(save)),
      button("Resign", resign),
    ];
    fill(
      this.#playing,
      section("Overview", box("overview", minimap.element, box("stack", ...buttons))),
      section("Selection", card.element),
      section("Command by intent", delegation.element),
      section("Keys", text(KEYS, "faint")),
    );
    game.addEventListener("frame", () => {
      const words = game.frame.complaints.at(-1);
      if (words) this.#complaint = { words, time: performance.now() };
    });
    for (const event of ["frame", "pace"]) game.addEventListener(event, () => this.#refresh());
    game.addEventListener("end", () => {
      const verdict = this.#end(game);
      this.#review().then(() => notify(`${verdict} Here is the game, with your opponent's reasons.`));
    });
    hand.addEventListener("change", () => this.#refresh());
    byId("board").focus({ preventScroll: true });
    this.#refresh();
    return game;
  }

  /** Shows how the game ended, and gives those words. @param {Game} game */
  #end({ frame, facts }) {
    const winner = frame.outcome?.winner ?? null;
    const verdict = winner === null ? "A draw" : winner === facts.teams[PERSON] ? "✓ You win" : "✕ You lose";
    const words = `${verdict} against ${facts.players[1]}, after ${clock(frame.tick / facts.ticks_per_second)}.`;
    const keep = () => attempt(async () => download("game.replay", (await call("save_game_replay")).blobs.file));
    const buttons = box(
      "row",
      button("Open as a replay", () => this.#review()),
      button("Save replay", keep),
    );
    fill(this.#ending, element("h2", {}, "Last game"), element("h3", {}, words), buttons);
    this.#shown = undefined;
    this.#refresh();
    return words;
  }

  #togglePause() {
    const game = this.#shown?.game;
    if (game?.isRunning) return game.pause();
    dismissNotice();
    game?.run();
  }

  #refresh() {
    const game = this.#shown?.game;
    this.tools.hidden = this.dock.hidden = this.#playing.hidden = !game;
    this.lobby.hidden = Boolean(game);
    this.#ending.hidden = Boolean(game) || this.#ending.children.length < 2;
    animate();
    if (!game) return;
    game.speed = parseFloat(this.#speed.value);
    const { tick, stock, population } = game.frame;
    const amounts = game.rules.resources.map((name, index) => `${name} ${stock[index]}`);
    const room = population ? [`population ${population.used} of ${population.room}`] : [];
    this.#standing.value = [...amounts, ...room, `time ${clock(tick / game.facts.ticks_per_second)}`].join("  ·  ");
    const label = game.isRunning ? "Pause" : "Resume";
    if (this.#go.textContent !== label) this.#go.textContent = label;
    this.#idle.disabled = game.idleWorkers.length === 0;
    this.#shown?.parts.forEach((part) => part.show());
  }

  enter() {
    if (this.#shown) this.#look ??= this.#lastLook;
  }

  leave() {
    this.#shown?.game.pause();
  }

  hint() {
    if (!this.#shown) return "Press Start the game to play the AI. The other tabs show how it reads a map.";
    const [{ words, time }, { game, hand }] = [this.#complaint, this.#shown];
    if (performance.now() - time < COMPLAINT_MS) return `✕ ${words}`;
    const victim = hand.mode ? undefined : game.victim;
    if (victim) return `⚠ Your ${spaced(game.kindOf(victim).name)} is under attack. L looks there.`;
    return HINTS[hand.mode?.name ?? "usual"];
  }

  backdrop() {
    return this.#shown ? { land: this.#shown.game.land } : { land: this.table.land, places: true };
  }

  /** @param {import("../view.js").View} view @param {number[]} pixels */
  aim(view, pixels) {
    const { width, height } = this.backdrop().land;
    if (this.#look) view.centreOn(this.#look.at, [width, height], pixels, this.#look.scale);
    this.#look = undefined;
    this.#lastLook = { at: view.toMap(pixels.map((side) => side / 2)), scale: view.scale };
  }

  /** @param {Pen} pen */
  draw(pen) {
    if (!this.#shown) {
      drawObjects(pen, this.table.terrain);
      return drawChokepoints(pen, this.table.terrain.analysis, true);
    }
    if (this.#shown.scene.draw(pen)) animate();
    this.#shown.minimap.draw(pen);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds */
  press(at, pixel, adds) {
    return this.#shown?.hand.press(at, pixel, adds);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds */
  rightClick(at, pixel, adds) {
    this.#shown?.hand.command(at, pixel, adds);
  }

  /** @param {Point} at */
  hover(at) {
    this.#shown?.hand.hover(at);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.key.startsWith("Arrow") && event.target instanceof HTMLButtonElement) byId("board").focus();
    const pauses = event.key.toLowerCase() === "p" && !event.ctrlKey && !event.metaKey;
    if (pauses) this.#togglePause();
    return pauses || Boolean(this.#shown?.hand.key(event));
  }
}
