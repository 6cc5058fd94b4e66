import shutil
from pathlib import Path

import pytest

from makers import png
from product import ROOT

SAMPLES = [
    "crates/arena/rules.toml",
    "crates/command/doctrines/easy.toml",
    "crates/formats/maps/river.png",
    "crates/formats/tests/samples/*",
    "crates/harness/tests/samples/version-1.*",
    "crates/planner/pddl/rts/domain.pddl",
    "crates/planner/pddl/rts/marines-9.pddl",
    "crates/tactics/problems/the-funnel.toml",
    "crates/tactics/tests/samples/orders-v1.toml",
    "crates/terrain/tests/cases/three_doors.map",
    "crates/terrain/tests/samples/profile-1.toml",
    "docs/examples/*.toml",
]


@pytest.fixture(autouse=True)
def among_samples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, with a sound file of every kind."""
    monkeypatch.chdir(tmp_path)
    for pattern in SAMPLES:
        for sample in ROOT.glob(pattern):
            shutil.copy(sample, ".")
    shutil.copy(ROOT / "crates/formats/maps/legend.toml", "river.toml")
    Path("heights.png").write_bytes(png(9, 9, 9, bits=8))
    Path("doors.scen").write_text("version 1\n0\trooms.map\t5\t3\t0\t0\t3\t2\t3.8\n")
    Path("enemies.json").write_text('[{"at": [84, 38], "sight": 12, "range": 8, "min_range": 1}]')
