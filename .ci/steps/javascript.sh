#!/usr/bin/env bash
# Builds and lints the npm package, installs it outside the checkout, and tests it there in Node and Chromium.
set -euo pipefail

need chromium chromium
need npm npm
root=$PWD
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
if [ ! -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ]; then
  from_conda wasm rust=1.96 rust-std-wasm32-unknown-unknown=1.96
  wasm_tools=$root/target/tools/wasm/bin:
fi

cd bindings/js
npm ci --no-audit --no-fund --loglevel=error
# Optimising the whole module at once takes minutes, and changes no answer.
PATH=${wasm_tools:-}$PATH CARGO_PROFILE_WASM_LTO=off CARGO_PROFILE_WASM_CODEGEN_UNITS=4 CARGO_PROFILE_WASM_OPT_LEVEL=z \
  npm pack --silent --pack-destination "$game"
npm run --silent lint
cargo fmt --check --manifest-path glue/Cargo.toml
cargo clippy --locked --manifest-path glue/Cargo.toml --target-dir "$root/target/glue-lint" -- -D warnings

cp -r example test "$game"
cd "$game"
echo '{"type": "module", "private": true}' >package.json
npm install --no-audit --no-fund --loglevel=error ./fieldcraft-*.tgz "$root/bindings/js/node_modules/playwright-core"
FIELDCRAFT_TARGET=$root/target/debug FIELDCRAFT_MANUAL=$root/docs/javascript.md node --test test/*.test.js
