"""Seeded damage to bytes. `FUZZ_SEED` and `FUZZ_ROUNDS` ask for other or longer runs."""

import os
import random
import re

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "12"))
NUMBERS = ["0", "-1", "1", "0.5", "255", "65536", "4294967295", "18446744073709551615", "1e-300", "1e300"]
NOT_NUMBERS = ["nan", "inf", "null", '""', "[]"]
SPLINTERS = [b'"', b"(", b")", b"[", b"{", b"}", b"<", b",", b"\n", b"\r", b"\0", b"\xff", "é".encode()]
NUMBER = re.compile(rb"(?<![\w.-])-?\d+(\.\d+)?")
WORD = re.compile(rb"[A-Za-z?][\w-]+")


def dice_for(subject: str) -> random.Random:
    return random.Random(f"{os.environ.get('FUZZ_SEED', '1')} {subject}")


def mutated(sound: bytes, dice: random.Random) -> tuple[bytes, str]:
    """`sound` with one change, and what the change was."""
    start, end, insert = _change(sound, dice)
    where = f"after {sound[max(start - 40, 0) : start]!r}"
    return sound[:start] + insert + sound[end:], f"{sound[start:end][:40]!r} -> {insert[:40]!r} {where}"


def _change(sound: bytes, dice: random.Random) -> tuple[int, int, bytes]:
    """Most changes keep the syntax, so that they reach the code behind the parser."""
    numbers, words = list(NUMBER.finditer(sound)), list(WORD.finditer(sound))
    at, kind = dice.randrange(len(sound)), dice.random()
    if kind < 0.6 and numbers:
        return *dice.choice(numbers).span(), dice.choice(NUMBERS * 2 + NOT_NUMBERS).encode()
    if kind < 0.75 and words:
        return *dice.choice(words).span(), dice.choice(words)[0]
    if kind < 0.85:
        start, end = sound.rfind(b"\n", 0, at) + 1, sound.find(b"\n", at) + 1 or len(sound)
        return start, end, sound[start:end] * dice.choice([0, 2])
    if kind < 0.95:
        return at, at + dice.randrange(2), dice.choice(SPLINTERS)
    return at, len(sound), b""
