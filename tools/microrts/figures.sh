#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-only
# Plays the matches of docs/figures/microrts.md and prints their tables: `figures.sh [MATCH...]`.
# The referee's own lines are kept in target/microrts/MATCH.jsonl.
set -euo pipefail

tools=$(dirname "$(readlink -f "$0")")
results=$tools/../../target/microrts
rushes=WorkerRush,LightRush,HeavyRush,RangedRush
searchers=NaiveMCTS,Droplet,Izanagi,MixedBot,Tiamat,GRojoA3N
unseen=8x8/TwoBasesWorkers8x8,10x10/basesTwoWorkers10x10,12x12/basesWorkers12x12F,EightBasesWorkers16x12
unseen+=,16x16/melee16x16Mixed12,16x16/basesWorkers16x16R20,24x24/basesWorkers24x24A,24x24/basesWorkers24x24K
unseen+=',BroodWar/(4)BloodBath.scmD,BroodWar/(2)HeartbreakRidge.scxA,BroodWar/(2)Benzene.scxA'
unseen+=',BroodWar/(4)Python.scxA'

(($#)) || set -- champions unseen rushes fog rules-1 rules-3 conflicts-2 conflicts-3 searchers
mkdir -p "$results"
for match in "$@"; do
    case $match in
    champions) options=(--opponents "Coac,Mayari") ;;
    unseen) options=(--opponents "WorkerRush,Coac,Mayari" --maps "$unseen") ;;
    rushes) options=(--opponents "$rushes") ;;
    fog) options=(--opponents "$rushes" --fog) ;;
    rules-[13]) options=(--opponents "$rushes" --maps 16x16/basesWorkers16x16A --rules "${match#rules-}") ;;
    conflicts-[23]) options=(--opponents "WorkerRush,Coac,Mayari" --conflicts "${match#conflicts-}") ;;
    searchers) options=(--opponents "$searchers") ;;
    *) echo "figures: $match is not champions, unseen, rushes, fog, rules-1 or -3, conflicts-2 or -3, or searchers" >&2; exit 2 ;;
    esac
    "$tools/match.sh" "${options[@]}" >"$results/$match.jsonl"
    printf '\n## %s\n\n' "$match"
    python3 "$tools/table.py" <"$results/$match.jsonl"
done
