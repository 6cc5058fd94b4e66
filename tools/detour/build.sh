#!/usr/bin/env bash
# Builds target/detour against Debian's librecast-dev.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p target
c++ -std=c++17 -O2 -Wall -Wextra -Werror -isystem /usr/include/recastnavigation tools/detour/detour.cpp \
  -o target/detour -lRecast -lDetour -lDetourTileCache
