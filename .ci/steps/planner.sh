#!/usr/bin/env bash
# The competition problems, three real external planners, and ferroplan's validator of plans with times.
need java default-jre-headless
planners=$PWD/target/planners
[ -d "$planners/up_fast_downward" ] ||
  pip install --quiet --no-deps --upgrade --target "$planners" up-enhsp==0.1.1 up-lpg==0.1.3 up-fast-downward==1.0.0

export FIELDCRAFT_ENHSP="java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -jar '$planners/up_enhsp/ENHSP/enhsp.jar' \
  -o {domain} -f {problem} -planner sat-hmrphj -sp {plan} -npm"
export FIELDCRAFT_LPG="'$planners/up_lpg/lpg' -o {domain} -f {problem} -n 1 -seed 1 -out {plan}"
export FIELDCRAFT_DOWNWARD="python3 '$planners/up_fast_downward/downward/fast-downward.py' --alias lama \
  --sas-file {plan}.sas --plan-file {plan} {domain} {problem}"
cargo test --workspace --test it -- --ignored competition_problems real_enhsp real_lpg real_fast_downward

cargo build --manifest-path benchmarks/Cargo.toml --target-dir target -p planner --bin ff
FIELDCRAFT_FF=$PWD/target/debug/ff cargo test --workspace --test it --test timed_order -- --ignored ferroplan_accepts pass_ferroplan
