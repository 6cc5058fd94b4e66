#!/usr/bin/env bash
# Reads the corpus's Tiled and StarCraft maps, and compares generated Tiled maps with Tiled's own pictures of them.
# Reads meshes that Recast makes, and compares the routes on them with Detour's.
set -euo pipefail

need tmxrasterizer tiled
need c++ g++
[ -d /usr/include/recastnavigation ] || need recast librecast-dev
tools/detour/build.sh
cargo test --workspace --test it -- --ignored corpus::formats_ tiled_oracle:: meshes::recast_
