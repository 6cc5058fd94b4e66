#!/usr/bin/env bash
# Reads the corpus's Tiled and StarCraft maps, and compares generated Tiled maps with Tiled's own pictures of them.
set -euo pipefail

need tmxrasterizer tiled
cargo test --workspace --test it -- --ignored corpus::formats_ tiled_oracle::
