"""The types that are written by hand for speed, against the schemas; and the project's own files against those too."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import tomllib

ROOT = Path(__file__).parents[2]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def schema(name):
    return json.loads(read(f"crates/fieldcraft/schema/{name}.json"))


TYPES, HEADER = schema("outputs")["definitions"], re.sub(r"//.*", "", read("bindings/c/include/fieldcraft.h"))
TASKS = [option["properties"]["do"]["const"] for option in TYPES["Task"]["oneOf"]]
STATUSES = [option["const"] for option in TYPES["Status"]["oneOf"] if "const" in option]
FAILURES = [option["const"] for option in TYPES["Failure"]["oneOf"]]
# An action in progress is told only in JSON.
UNIT = TYPES["Unit"]["properties"].keys() - {"activity"}
OBSERVATION = TYPES["Observation"]["properties"].keys()


def members(name):
    body = re.search(rf"\{{([^}}]*)\}} {name};", HEADER)[1]
    return {member.lower().removeprefix("fc_") for member in re.findall(r"(\w+)(?: = \d+,|;)", body)}


def test_c_has_every_task_status_and_field():
    assert members("FcTask") == set(TASKS)
    assert members("FcOrderStatus") == {*STATUSES, *(f"failed_{failure}" for failure in FAILURES)}
    assert members("FcUnit") | members("FcUnitDetail") == UNIT | {"is_inside"}
    assert {it for it in members("FcObservation") | members("FcDetails") if not it.endswith("_count")} == OBSERVATION


def test_csharp_has_every_field():
    fields = re.findall(r"^ {8}public [^=\n]* (\w+);", read("bindings/csharp/Package/Runtime/Observation.cs"), re.MULTILINE)
    assert {re.sub(r"(?<=.)([A-Z])", r"_\1", field).lower() for field in fields} == UNIT | OBSERVATION


def test_javascript_packs_every_field_and_status_in_the_order_of_rust():
    packer, reader = read("bindings/js/lib/packed.js"), read("bindings/js/src/packed.rs")

    def listed(name):
        return re.findall(r'"(\w+)"', re.search(rf"const {name} = (.*?);", packer, re.DOTALL)[1])

    assert (set(listed("FIELDS")), listed("STATUSES"), listed("FAILURES")) == (UNIT, STATUSES, FAILURES)
    in_rust = re.findall(r"^    Status::(?:Failed\(Failure::)?(\w+)", reader, re.MULTILINE)
    assert in_rust == [name.title().replace("_", "") for name in STATUSES + FAILURES]


@pytest.mark.parametrize("name", ["Kind", "Upgrade", "Rules", "Unit", "Note", "Orders", "Group", "Contingency", "Forces"])
def test_the_page_reads_only_fields_that_there_are(name):
    body = re.search(rf"^interface {name} {{\n(.*?)^}}", read("crates/viewer/page/types.d.ts"), re.DOTALL | re.MULTILINE)[1]
    fields = set(re.findall(r"^  (\w+)\??:", body, re.MULTILINE))
    assert fields and fields <= TYPES[name]["properties"].keys()


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("rules", "benchmarks/build-orders/[pt]*.json"),
        ("doctrine", "crates/command/doctrines/*.toml"),
        ("orders", "docs/examples/orders.toml"),
    ],
)
def test_an_editor_passes_sound_files_and_flags_a_slip(name, pattern):
    files = [(tomllib if path.suffix == ".toml" else json).loads(read(path)) for path in ROOT.glob(pattern)]
    assert files
    for content in files:
        jsonschema.validate(content, schema(name))
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(content | {"verson": 1}, schema(name))
