#!/usr/bin/env bash
# Lints and tests the Bevy plugin, headless, and runs its example as a game outside the checkout.
set -euo pipefail

root=$PWD
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
export CARGO_TARGET_DIR=$root/target/bevy

cd bindings/bevy
cargo fmt --check
cargo clippy --all-targets --all-features --locked -- -D warnings
cargo test --all-features --locked

cp -r examples/hive "$game/src"
cp Cargo.lock "$game"
sed -e '/^\[features\]/,/^$/d' -e '/^\[dev-dependencies\]/d' -e '/^\[lints.rust\]/,/^$/d' -e 's/, optional = true//' \
  -e 's/^name = .*/name = "hive"/' -e "s|\.\./\.\./crates|$root/crates|" \
  -e "s|^log = .*|bevy_fieldcraft = { path = '$PWD', features = ['gizmos'] }|" Cargo.toml >"$game/Cargo.toml"
cd "$game"
cargo run --quiet
