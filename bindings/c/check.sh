#!/usr/bin/env bash
# Builds the C and C++ programs against the libraries in the given folder, and runs them under Valgrind.
set -euo pipefail
libraries=$(realpath "$1")
cd "$(dirname "$0")"
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT

strict=(-Wall -Wextra -Wpedantic -Werror -g -I include)
shared=(-L "$libraries" "-Wl,-rpath,$libraries" -lfieldcraft_c -lm)
cc -std=c99 "${strict[@]}" examples/terrain.c "$libraries/libfieldcraft_c.a" -Wl,--gc-sections -lm -lpthread -ldl \
  -o "$built/terrain"
cc -std=c99 "${strict[@]}" tests/calls.c "${shared[@]}" -o "$built/calls"
c++ -std=c++17 "${strict[@]}" examples/engine.cpp "${shared[@]}" -o "$built/engine"

checked() { valgrind --quiet --leak-check=full --errors-for-leak-kinds=definite,indirect --error-exitcode=1 "$@"; }
checked "$built/terrain" | tee "$built/terrain.txt"
for line in "A door 3 wide at (30, 31)." "The direct route is 50 cells" "There is no route."; do
  grep -qF "$line" "$built/terrain.txt"
done
checked "$built/calls"
checked "$built/engine"
