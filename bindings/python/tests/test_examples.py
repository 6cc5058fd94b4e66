import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def test_the_manuals_code_runs(tmp_path: Path) -> None:
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    assert len(blocks) > 5
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)


@pytest.mark.skipif("FIELDCRAFT_CORPUS" not in os.environ, reason="needs the StarCraft II maps")
def test_the_sc2_example_finds_ramps_on_every_map() -> None:
    folders = sorted(Path(os.environ["FIELDCRAFT_CORPUS"], "maps/sc2").glob("*/pathing.png"))
    assert folders
    for grid in folders:
        command = [sys.executable, str(ROOT / "bindings/python/examples/sc2.py"), str(grid.parent)]
        assert subprocess.check_output(command, text=True).count("A ramp") == 4
