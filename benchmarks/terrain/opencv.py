"""Times OpenCV's exact distance transform on each Moving AI map named on standard input."""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

PASSES = 15


def best_seconds(path: Path) -> float:
    rows = path.read_text().splitlines()[4:]
    passable = np.array([[symbol in ".GS" for symbol in row] for row in rows], dtype=np.uint8)
    times = []
    for _ in range(PASSES):
        start = time.process_time()
        cv2.distanceTransform(passable, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        times.append(time.process_time() - start)
    return min(times)


cv2.setNumThreads(1)
print(cv2.__version__, flush=True)
for line in sys.stdin:
    print(best_seconds(Path(line.strip())), flush=True)
