#!/usr/bin/env bash
# Checks avenues, timetables, the follower and exploration on real maps of the corpus.
set -euo pipefail

cargo test --workspace --test it -- --ignored corpus::tactics_
