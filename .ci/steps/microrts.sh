#!/usr/bin/env bash
# Plays one game on the real microRTS engine, which must be won with no illegal order, and opens its replay.
set -euo pipefail

need javac default-jdk-headless
replays=$(mktemp -d)
trap 'rm -rf "$replays"' EXIT

FIELDCRAFT=target/debug/fieldcraft REPLAYS=$replays tools/microrts/match.sh \
  --opponents LightRush --maps 16x16/basesWorkers16x16A --games 1 | tee "$replays/result"
grep -q '"summary":true,"games":1,"win":1,"draw":0,"loss":0,"illegal":0,' "$replays/result"
target/debug/fieldcraft explain "$replays/game-001.replay" >"$replays/journal"
grep -q 'Plans ' "$replays/journal"
