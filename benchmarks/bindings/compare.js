// Runs where the packages are installed: `node compare.js NATIVE CSHARP.dll`. The three take turns, and each keeps its best.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Opponent, analyze } from "fieldcraft";
import { OPEN } from "./example/game.js";
import { jobOn, rockyMap } from "./test/job.js";

const [TURNS, ROUNDS] = [7, 15];
const job = jobOn(rockyMap(512, 7));
writeFileSync("job.json", JSON.stringify(job));
const map = { width: 512, height: 512, passable: Uint8Array.from(job.map.values) };
const { rules, skills, ground } = job.start;
const seat = { rules, skills, width: ground.width, height: ground.height, ground: OPEN };

/** @template Input @param {() => Input} prepare @param {(input: Input) => void} work */
function leastSeconds(prepare, work) {
  const round = () => {
    const [input, began] = [prepare(), performance.now()];
    work(input);
    return (performance.now() - began) / 1000;
  };
  return Math.min(...Array.from({ length: ROUNDS }, round));
}

function webAssembly() {
  const analysis = analyze(map);
  return {
    analysis: leastSeconds(Object, () => analyze(map).free()),
    routes: leastSeconds(Object, () => job.ends.forEach(([from, to]) => analysis.route(from, to))),
    ticks: leastSeconds(
      () => new Opponent(seat),
      (opponent) => job.observations.forEach((observation) => opponent.decide(observation)),
    ),
  };
}

/** @param {string} program @param {...string} args */
const run = (program, ...args) =>
  JSON.parse(execFileSync(program, [...args, "job.json", String(ROUNDS)], { encoding: "utf8", maxBuffer: 1 << 28 })).seconds;

const turns = Array.from({ length: TURNS }, () => [run(process.argv[2]), webAssembly(), run("dotnet", process.argv[3])]);
console.log("| Work | Native | WebAssembly | C# |\n|---|---|---|---|");
for (const [part, count] of Object.entries({ analysis: 1, routes: job.ends.length, ticks: job.observations.length })) {
  const [native, ...others] = [0, 1, 2].map((side) => Math.min(...turns.map((turn) => turn[side][part])));
  const ratios = others.map((seconds) => (seconds / native).toFixed(2));
  console.log(`| ${part} (${count}) | ${((1e6 * native) / count).toFixed(1)} µs | ${ratios.join(" | ")} |`);
}
const module = readFileSync(new URL("../dist/core_bg.wasm", import.meta.resolve("fieldcraft")));
console.log(`\nThe module is ${module.length} bytes, and ${gzipSync(module, { level: 9 }).length} gzipped.`);
