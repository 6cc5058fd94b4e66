"""Awkward values for the flags that `--help` lists, and for the settings of a doctrine."""

import re

import pytest

from mutation import ROUNDS, dice_for
from product import fault, run, succeed

MISSION = "three-passes --from 14,40 --to 112,40"
LINES = [
    "analyze three-passes -o out.svg",
    "analyze yard.tmx --layer Fence -o out.svg",
    "analyze heights.png --as-heights -o out.svg",
    f"route {MISSION} --enemy 84,38 -o out.svg",
    f"brief {MISSION} --enemy 84,38 -o out.svg",
    f"tactics attack {MISSION} --rehearse -o out.svg",
    "tactics wall three-passes --chokepoint 0 --building 3x2 -o out.svg",
    "tactics explore crossroads --from 14,14 --sight 30 -o out.svg",
    f"tactics march {MISSION} -o out.svg",
    "tactics corridors three-passes -o out.svg",
    "tactics key-terrain three-passes --protect 14,40 --threat 112,40 -o out.svg",
    "tactics layout three-passes --cities 3 -o out.svg",
    "tactics reach three-passes --from 14,40 --time 30 -o out.svg",
    "tactics sight three-passes --from 14,40 --enemy 84,38 -o out.svg",
    "tactics follow three-passes --from 14,40 --to 30,40 -o out.svg",
    "orders three-passes orders.toml -o out.svg",
    "plan domain.pddl marines-9.pddl --budget 3000000",
    "play --game 1 --ticks 5 --player idle",
    "explain version-1.replay",
]
VALUES = ["nan", "inf", "-1", "0", "1e-300", "1e300", "65536", "4294967295", "18446744073709551615"]
#: These name files or programs, or ask for as much work as their value.
LEFT_OUT = {"--output", "--replay", "--external", "--ticks", "--budget"}


def filled(form: str, value: str) -> str:
    """An argument of the form that the help shows, with `value` in it."""
    forms = {"X,Y": "#,9", "WxH": "#x2", "X,Y:X,Y[:COST]": "14,40:20,40:#", "KIND=NUMBER": "ground=#"}
    return forms.get(form, "#").replace("#", value)


def trials(line: str) -> list[tuple[str, str]]:
    flags = re.findall(r"^ +(?:-\w, )?(--[\w-]+) <(.*?)>", succeed(f"{line} --help"), re.MULTILINE)
    return [
        (flag, filled(form, value))
        for flag, form in flags
        if flag not in LEFT_OUT and not re.search("FILE|PNG|JSON|NAME", form)
        for value in VALUES
    ]


@pytest.mark.parametrize("line", LINES)
def test_any_value_is_used_or_refused(line: str) -> None:
    succeed(line)
    tried, faults = trials(line), []
    assert tried
    dice_for(line).shuffle(tried)
    for flag, value in tried[: 2 * ROUNDS]:
        others = re.sub(rf" {flag} \S+", "", line)
        if found := fault(run(f"{others} {flag}={value}", mib=1024)):
            faults.append(f"{flag}={value}: {found}")
    assert not faults, "\n".join(sorted(faults))


def settings(section: str = "") -> list[str]:
    """The doctrine's settings, which the refusal of an unknown one lists."""
    refusal = run(f"play --game 1 --player fieldcraft:{section}unknown=1").stderr
    names = re.findall(r"\w+", refusal.partition("not one of")[2])
    return (
        [f"{section}{name}" for name in names]
        if section
        else [key for name in names for key in settings(f"{name}.")]
    )


def test_any_setting_of_a_doctrine_is_used_or_refused() -> None:
    tried = [f"{key}={value}" for key in settings() for value in (0, 10_000_000)]
    assert len(tried) > 20
    dice_for("doctrine").shuffle(tried)
    faults = []
    for setting in tried[:ROUNDS]:
        if found := fault(run(f"play --game 3 --ticks 200 --player fieldcraft:{setting} --player idle")):
            faults.append(f"{setting}: {found}")
    assert not faults, "\n".join(faults)
