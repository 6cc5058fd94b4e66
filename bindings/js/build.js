// Builds the module, its glue and the types into `dist`. `npm pack` runs it.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";

process.chdir(import.meta.dirname);
const TARGET = "wasm32-unknown-unknown";
const FLAGS = ["-C", "target-feature=+simd128", "-C", "link-arg=-zstack-size=8388608"];

/** @param {string[]} args @param {Record<string, string>} [env] */
function cargo(args, env) {
  const options = { env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
  return execFileSync("cargo", args, { ...options, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

const built = JSON.parse(cargo(["metadata", "--format-version=1", "--no-deps"])).target_directory;
cargo(["build", "--lib", "--locked", "--profile=wasm", `--target=${TARGET}`], {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS.join(" "),
});
const module = join(built, TARGET, "wasm", "fieldcraft_js.wasm");
cargo(["run", "--quiet", "--manifest-path=glue/Cargo.toml", `--target-dir=${join(built, "glue")}`, module, "dist"]);

if (!existsSync("node_modules/typescript"))
  execSync("npm ci --include=dev --no-dry-run --no-audit --no-fund", { stdio: ["ignore", 2, 2] });
execSync("npx tsc -p tsconfig.types.json", { stdio: ["ignore", 2, 2] });
for (const name of ["index", "inputs", "outputs"]) copyFileSync(`lib/${name}.d.ts`, `dist/types/${name}.d.ts`);
cpSync("../../crates/fieldcraft/schema", "dist/schema", { recursive: true });
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../${licence}`, `dist/${licence}`);
