// All that it takes to have the AI play one side of Ridge.

import { Opponent } from "fieldcraft";
import { HEIGHT, OPEN, WIDTH } from "./game.js";
import { RULES } from "./rules.js";

/** @import { Observation, Report, Task } from "fieldcraft" */
/** @import { Command, Game } from "./game.js" */

/** @param {number} player @param {string} doctrine */
export function seat(player, doctrine) {
  const skills = { finds_paths: true, picks_targets: true, chases: true };
  const opponent = new Opponent({ rules: RULES, width: WIDTH, height: HEIGHT, ground: OPEN, player, skills, doctrine });
  opponent.record();
  return opponent;
}

/** @param {Game} game @param {number} player @returns {Observation} */
export function observe(game, player) {
  const pieces = [...game.pieces.values()];
  const units = pieces.map((it) => ({
    id: it.id,
    kind: it.kind,
    owner: it.side,
    position: it.at,
    hit_points: it.health,
    amount: it.gold,
    cooldown: it.reload,
  }));
  /** @type {Report[]} */
  const reports = [];
  for (const { id, side, command, worked } of pieces) {
    if (side === player && command)
      reports.push({ unit: id, status: command.type === "make" && worked ? "paid" : "running" });
  }
  for (const [{ id, side }, isDone] of game.ended) {
    if (side === player) reports.push({ unit: id, status: isDone ? "done" : { failed: "not_allowed" } });
  }
  return { tick: game.tick, stock: [game.gold[player]], units, reports };
}

/** @param {Task} task @returns {Command | undefined} */
function commandFor(task) {
  if (task.do === "go")
    return { type: "move", to: task.route[task.route.length - 1], fights: task.stance === "engage" };
  if (task.do === "hold") return { type: "guard", at: task.post, leash: task.leash };
  if (task.do === "gather") return { type: "mine", target: task.deposit };
  if (task.do === "attack") return { type: "attack", target: task.target };
  if (task.do === "build") return { type: "make", kind: task.kind, at: task.site };
  if (task.do === "train") return { type: "make", kind: task.kind };
}

/** Call it before each step of the game. @param {Opponent} opponent @param {Game} game @param {number} player */
export function play(opponent, game, player) {
  for (const { unit, task } of opponent.decide(observe(game, player))) game.command(unit, commandFor(task));
}
