#!/usr/bin/env bash
# Installs the last commit as a user would, away from the checkout, and runs the main job with each package.
#
#   tools/packages/check.sh [git] [crates] [wheel] [pip-git]     default: all four
#
# Builds are unoptimised and share their dependencies: in CARGO_TARGET_DIR if it is set.
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$work/target} CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_INCREMENTAL=0
export MATURIN_PEP517_ARGS="--profile dev" PIP_DISABLE_PIP_VERSION_CHECK=1
git clone --quiet "$repository" source

try_command() {
  "$1" analyze three-passes --output map.png | grep chokepoints
  "$1" play --game 4 --ticks 50 --player fieldcraft --player rush --json | grep state_hash
}

# Installs the arguments in an environment of their own.
try_python() {
  rm -rf user
  python3 -m venv user
  user/bin/pip install --quiet --no-cache-dir "$@"
  user/bin/python - <<'PYTHON'
import pathlib, fieldcraft
analysis = fieldcraft.analyze("three-passes")
door, other = analysis.chokepoints[:2]
print(analysis, analysis.route(door.centre, other.centre).length)
assert fieldcraft.play(fieldcraft.Game(4, ticks=50), ["fieldcraft", "rush"]).ticks == 50
assert all(pathlib.Path(fieldcraft.__file__).with_name(name).exists() for name in ("py.typed", "_native.pyi"))
PYTHON
}

check_git() {
  cargo install --quiet --debug --root from-git --git "file://$work/source" fieldcraft-cli
  try_command from-git/bin/fieldcraft
}

# The archives that would be published stand in for the registry's, by way of [patch].
check_crates() {
  (cd source && cargo package --quiet --workspace --exclude fieldcraft-c --exclude fieldcraft-python \
    --exclude fieldcraft-js --exclude fieldcraft-schema \
    --no-verify --exclude-lockfile --target-dir "$work/packed")
  mkdir crates
  echo "[patch.crates-io]" >patch.toml
  for archive in packed/package/*.crate; do
    name=$(basename "${archive%-*}")
    tar -xzf "$archive" -C crates
    echo "$name.path = '$work/crates/$(basename "$archive" .crate)'" >>patch.toml
  done
  cargo install --quiet --debug --root from-crates --config patch.toml --path crates/fieldcraft-cli-*
  try_command from-crates/bin/fieldcraft
}

# The wheel is built from the source distribution, so that both are tried.
check_wheel() {
  python3 -m venv builder
  builder/bin/pip install --quiet build
  builder/bin/python -m build --outdir dist source >build.log 2>&1 || { tail -40 build.log; return 1; }
  try_python dist/fieldcraft-*-abi3-*.whl
}

check_pip_git() {
  try_python "git+file://$work/source"
}

[ $# -gt 0 ] || set -- git crates wheel pip-git
for package in "$@"; do
  echo "== $package"
  "check_${package/-/_}"
done
