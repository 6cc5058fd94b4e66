"""The contents of files of any size."""

import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

from product import MIB


def png(width: int, height: int, rows: int, bits: int = 1) -> bytes:
    """A white image that claims `height` rows and holds `rows`."""

    def chunk(name: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 0, 0, 0, 0))
    pixels = zlib.compress((b"\0" + b"\xff" * -(-width * bits // 8)) * rows)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def tiled(side: int, inside: str) -> str:
    size = f'width="{side}" height="{side}"'
    return f'<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">{inside.replace("SIZE", size)}</map>'


def zeros(mib: int) -> bytes:
    packer = zlib.compressobj(1, wbits=31)
    return b"".join(packer.compress(bytes(MIB)) for _ in range(mib)) + packer.flush()


def tile_bomb() -> str:
    data = f'<data encoding="base64" compression="gzip">{base64.b64encode(zeros(128)).decode()}</data>'
    return tiled(4, f'<layer name="walls" SIZE>{data}</layer>')


def repeated(form: str, count: int, between: str = " ") -> str:
    return between.join(form.replace("#", str(index)) for index in range(count))


def plannable(
    types: str = "", parameters: str = "", precondition: str = "(and)", effect: str = "(done)"
) -> str:
    objects = repeated("o#", 60)
    Path("goal.pddl").write_text(f"(define (problem p) (:domain d) (:objects {objects}) (:goal (done)))")
    return f"""(define (domain d) (:types {types}) (:predicates (done) (p ?a ?b ?c ?d))
        (:action a :parameters ({parameters}) :precondition {precondition} :effect {effect}))"""


def nested(depth: int) -> str:
    return "(and " * depth + ")" * depth


def enemies(count: int) -> str:
    return json.dumps([{"at": [70 + index % 9, 40], "sight": 4, "range": 2} for index in range(count)])


def orders(groups: int = 1, points: int = 1, contingencies: int = 0) -> str:
    axis = f"axis = [{repeated('[20, 40]', points, ',')}]"
    group = f'[[groups]]\nname = "g#"\nunits = 1\ntask = "seize"\nobjective = [30, 40]\n{axis}\n'
    contingency = '[[contingencies]]\ngroup = "g0"\nif_held = [20, 40]\naxis = [[20, 30]]\n'
    return f"version = 1\nstart = [14, 40]\n{repeated(group, groups, '')}{contingency * contingencies}"


def problem(side: int = 80, enemies: int = 0) -> str:
    """The funnel's problem on open ground, with so many more enemies that there are `enemies`."""
    before, _, after = Path("the-funnel.toml").read_text().rsplit('"""', 2)
    more = "{ at = [52, 21], sight = 12, range = 8 }," * (enemies - 3)
    rows = ("." * side + "\n") * side
    return f'{before.replace("enemies = [", "enemies = [" + more)}"""\n{rows}"""{after}'


def rules(old: str, new: str, kinds: int = 0, upgrades: int = 0) -> str:
    upgrade = '[[upgrades]]\nname = "u#"\ncost = 1\ntime = 1\nresearched_by = "academy"\napplies_to = []\n'
    spare = repeated('[[kinds]]\nname = "k#"\nsize = { radius = 1 }\n', kinds, "")
    spare += repeated(upgrade, upgrades, "")
    return Path("rules.toml").read_text().replace(old, new, 1) + spare


def hollow_replay() -> bytes:
    whole = gzip.decompress(Path("version-1.replay").read_bytes())
    return gzip.compress(whole.replace(b'"units":[{', b'"units":[' + b"{}," * 4_000_000 + b"{", 1), 1)
