"""Holds `fieldcraft build-order` against BOSS's orders. The corpus's simulator times every order, ours too."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CORPUS = Path(os.environ["FIELDCRAFT_CORPUS"]) / "build-orders"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(binary: str, problem: dict[str, Any], limit: list[str]) -> tuple[int, float]:
    """Our makespan, once the simulator has agreed with every start, and the CPU seconds of the whole command."""
    start = problem["start"]
    have, goal = (",".join(f"{name}={count}" for name, count in it.items()) for it in (start["units"], problem["goal"]))
    command = [binary, "build-order", str(HERE / f"{problem['race'].lower()}.json"), "--json", *limit]
    command += ["--have", have, "--stock", f"{start['minerals']},{start['gas']}", "--goal", goal]
    before = children_seconds()
    order = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds = children_seconds() - before
    judge = [sys.executable, *(str(CORPUS / name) for name in ("simulate", "game.json", "problems.json"))]
    plan = "\n".join(step["make"] for step in order["steps"])
    simulated = subprocess.run([*judge, problem["name"], "-"], input=plan, capture_output=True, text=True, check=False)
    verdict = json.loads(simulated.stdout)
    ours = {"valid": True, "makespan": order["makespan"], "starts": [step["start"] for step in order["steps"]]}
    if verdict != ours:
        sys.exit(f"{problem['name']}: the simulator says {verdict}, and we say {ours}")
    return order["makespan"], seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--budget", help="a fixed amount of work, in place of 40 ms and 1 s")
    options = parser.parse_args()
    limits = [["--budget", options.budget]] if options.budget else [["--time-limit", it] for it in ("0.04", "1")]
    problems = json.loads((CORPUS / "problems.json").read_text(encoding="utf-8"))["problems"]
    results = [[solve(options.binary, problem, limit) for limit in limits] for problem in problems]

    print(f"| Problem | BOSS | Shortest known | {' | '.join(' '.join(limit) for limit in limits)} |")
    print("|---" * (3 + len(limits)) + "|")
    for problem, row in zip(problems, results):
        known = (problem[name]["makespan"] for name in ("boss", "shortest_known"))
        print(f"| {problem['name']} | {' | '.join(map(str, [*known, *(makespan for makespan, _ in row)]))} |")
    for column, limit in enumerate(limits):
        print(f"\n{' '.join(limit)}: {statistics.mean(row[column][1] for row in results):.3f} CPU seconds on average")
        for name in ("boss", "shortest_known"):
            ratios = [row[column][0] / problem[name]["makespan"] - 1 for problem, row in zip(problems, results)]
            print(f"  against {name}: {statistics.mean(ratios):+.2%} on average, and {max(ratios):+.2%} at worst")


if __name__ == "__main__":
    main()
