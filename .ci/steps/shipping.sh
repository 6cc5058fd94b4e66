#!/usr/bin/env bash
# What a game ships compiles alone, and holds no engine, socket or server.
set -euo pipefail

shipped=(--package fieldcraft --no-default-features --features opponent)
cargo check "${shipped[@]}"
crates=$(cargo tree "${shipped[@]}" --edges normal --prefix none)
if grep -E '^fieldcraft-(arena|harness|microrts|viewer|zeroad) ' <<<"$crates"; then
  echo "the opponent feature must not depend on these" >&2
  exit 1
fi
