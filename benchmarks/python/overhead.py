"""Times `fieldcraft.analyze` against the Rust call, on the corpus's 512x512 maps. Prints a Markdown table."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fieldcraft

PASSES = 10
ROUNDS = 10
#: Many rounds on a few maps stand up to a busy machine better than a few rounds on all.
MAP_STRIDE = 4
RUST = Path(__file__).parents[2] / "target/release/python-benchmark"


def best_of(work: Callable[[], object]) -> float:
    times = []
    for _ in range(PASSES):
        began = time.thread_time()
        result = work()
        times.append(time.thread_time() - began)
        del result
    return min(times)


def one_round(passable: NDArray[Any]) -> list[float]:
    awkward = np.asfortranarray(passable, dtype=np.float64)
    return [
        float(subprocess.check_output([RUST], input=passable.tobytes())),
        best_of(lambda: fieldcraft.analyze(passable)),
        best_of(lambda: fieldcraft.analyze(passable).chokepoints),
        best_of(lambda: fieldcraft.analyze(awkward)),
    ]


def main() -> None:
    print("| Map | Rust, ms | Python, ms | Ratio | With `.chokepoints` | From column-major `float64` |")
    print("|---|---|---|---|---|---|")
    ratios = []
    for path in sorted(Path(os.environ["FIELDCRAFT_CORPUS"], "maps/movingai").rglob("*.map"))[::MAP_STRIDE]:
        passable = fieldcraft.analyze(path).passable()
        if passable.shape != (512, 512):
            continue
        rust, *python = np.min([one_round(passable) for _ in range(ROUNDS)], axis=0)
        columns = " | ".join(f"{seconds / rust:.2f}" for seconds in python)
        print(f"| {path.stem} | {rust * 1e3:.2f} | {python[0] * 1e3:.2f} | {columns} |", flush=True)
        ratios.append(python[0] / rust)
    print(f"\nMedian ratio {statistics.median(ratios):.2f}, and worst {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
