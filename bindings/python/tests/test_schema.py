"""The package's types against the schemas, which come from the Rust types."""

import inspect
import json
import typing
from pathlib import Path

import pytest

from fieldcraft import game, review, schedule, terrain

FOLDER = Path(__file__).parents[3] / "crates/fieldcraft/schema"
INPUTS, OUTPUTS = (json.loads((FOLDER / f"{name}.json").read_text())["definitions"] for name in ("inputs", "outputs"))
PLAIN = {"integer": int, "number": float, "string": str, "boolean": bool}
RECORDS = [game.Kind, game.Rules, game.Unit, game.Start, game.Report, game.Observation, game.Note, game.Order]
RECORDS += [review.Review, review.Appraisal, schedule.BuildOrder, schedule.Shift, terrain.Place, terrain.Chokepoint]


def variants(schema):
    return {option["properties"]["do"]["const"]: set(option["properties"]) - {"do"} for option in schema["oneOf"]}


@pytest.mark.parametrize("record", RECORDS)
def test_a_record_has_the_fields_of_its_schema(record):
    schema = OUTPUTS[record.__name__]
    hints = {name: hint for name, hint in typing.get_type_hints(record).items() if not name.startswith("_")}
    assert hints.keys() == schema["properties"].keys()
    for name, field in schema["properties"].items():
        assert name in schema["required"] or hasattr(record, name), f"{name} may be left out"
        types = [field["type"]] if isinstance(field.get("type"), str) else field.get("type", [])
        if types and set(types) <= {*PLAIN, "null"}:
            assert set(typing.get_args(hints[name]) or [hints[name]]) == {PLAIN.get(it, type(None)) for it in types}


def test_there_is_a_way_to_make_each_order():
    for task, fields in variants(OUTPUTS["Task"]).items():
        assert set(inspect.signature(getattr(game.Order, task)).parameters) == {"unit", *fields}


def test_every_instruction_is_named():
    assert set(typing.get_args(game.Instruction)) == variants(INPUTS["Instruction"]).keys()
