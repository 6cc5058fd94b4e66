"""What the default work on a `:metric` gains over the first plan. Usage: metric.py FIELDCRAFT

All budgets are in work, so the result is the same on any machine.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

FIRST_PLAN_BUDGET = 100_000_000


def plan(program: str, problem: Path, *flags: str) -> dict[str, Any]:
    command = [program, "plan", str(problem.with_name("domain.pddl")), str(problem), "--json", *flags]
    answer: dict[str, Any] = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return answer


def main(program: str) -> None:
    print("| Domain | With a first plan | Bettered | Proved best | Sum of metrics: first plan | Default |")
    print("|---|---|---|---|---|---|")
    for folder in sorted(Path(os.environ["FIELDCRAFT_CORPUS"], "pddl/ipc").iterdir()):
        pairs = []
        for problem in sorted(folder.glob("p*.pddl")):
            if "(:metric minimize" in problem.read_text(errors="replace"):
                first = plan(program, problem, "--metric-work=0", f"--budget={FIRST_PLAN_BUDGET}")
                if first["outcome"] == "found":
                    pairs.append((first, plan(program, problem)))
        if pairs:
            bettered = sum(last["metric"] < first["metric"] for first, last in pairs)
            proved = sum(last["proved_best"] for _, last in pairs)
            before, after = (sum(pair[side]["metric"] for pair in pairs) for side in (0, 1))
            print(f"| {folder.name} | {len(pairs)} | {bettered} | {proved} | {before:,.0f} | {after:,.0f} |")


if __name__ == "__main__":
    main(sys.argv[1])
