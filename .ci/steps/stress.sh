#!/usr/bin/env bash
# Gives the binary damaged files, awkward flags, rude peers and every stated limit, under caps on memory and CPU time.
set -euo pipefail

need prlimit util-linux
pip install --quiet pytest pytest-xdist
[ -x target/debug/fieldcraft ] || cargo build --workspace
# One test only waits, for 30 s, so there is a process more than there are cores.
pytest --quiet --numprocesses 3 --dist worksteal tools/stress
