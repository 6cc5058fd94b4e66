"""The arena's host and client and the other servers, against mocks on loopback that misbehave."""

import contextlib
import json
import socket
import threading
from collections.abc import Iterable, Iterator
from itertools import repeat

import pytest

from mutation import ROUNDS, dice_for, mutated
from product import MIB, PATIENCE_SECONDS, Run, fault, run, server

HOST = "host --game 3 --ticks 3 --patience 300 --player remote --player idle"
HELLO = b'{"type":"hello","protocol":1,"name":"mock"}\n'
STEPS = [
    {"unit": 3, "action": {"do": "move", "to": [40.5, 12]}},
    {"unit": 0, "action": {"do": "produce", "kind": 0}},
    {"unit": 6, "action": {"do": "gather", "deposit": 2}},
    {"unit": 9, "action": {"do": "attack_ground", "at": [9, 9]}},
]
ANSWERS = b"".join(
    json.dumps({"type": "steps", "tick": tick, "steps": STEPS}).encode() + b"\n" for tick in range(3)
)


def converse(peer: socket.socket, pieces: Iterable[bytes]) -> bytes:
    """Says everything, or as much as the other end will take, and gives what it said."""
    heard = bytearray()
    with peer:
        peer.settimeout(PATIENCE_SECONDS)
        with contextlib.suppress(ConnectionError):
            for piece in pieces:
                peer.sendall(piece)
        with contextlib.suppress(OSError):
            peer.shutdown(socket.SHUT_WR)
        with contextlib.suppress(ConnectionError):
            while piece := peer.recv(MIB):
                heard += piece
    return bytes(heard)


def endless(start: bytes) -> Iterator[bytes]:
    """A line four times as long as the memory that the servers are given."""
    yield start
    yield from repeat(b"0" * MIB, 2048)


def join(pieces: Iterable[bytes]) -> Run:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host = threading.Thread(target=lambda: converse(listener.accept()[0], pieces), daemon=True)
        host.start()
        return run(f"join --port {listener.getsockname()[1]}")


def test_a_damaged_client_never_stops_the_host() -> None:
    dice = dice_for("host")
    for _ in range(ROUNDS):
        damaged, change = mutated(HELLO + ANSWERS, dice)
        with server(HOST) as (host, address):
            if b'"start"' not in converse(socket.create_connection(address), [damaged]):
                converse(socket.create_connection(address), [HELLO, ANSWERS])
            said = host.communicate(timeout=PATIENCE_SECONDS)[0]
            assert host.returncode == 0 and "after 3 ticks" in said and "panicked" not in said, change


def test_a_damaged_host_never_brings_the_client_down() -> None:
    with server(HOST) as (_, address):
        sound = converse(socket.create_connection(address), [HELLO, ANSWERS])
    assert join([sound]).returncode == 0
    dice, faults = dice_for("join"), []
    for _ in range(ROUNDS):
        damaged, change = mutated(sound, dice)
        if found := fault(join([damaged])):
            faults.append(f"{change}: {found}")
    assert not faults, "\n".join(faults)


def test_the_client_refuses_an_endless_message() -> None:
    ran = join(endless(b""))
    assert ran.returncode == 2 and "is over 134217728 bytes" in ran.stderr


def test_the_host_drops_an_endless_hello_and_an_endless_answer() -> None:
    with server(HOST) as (host, address):
        stranger = socket.create_connection(address)
        stranger.sendall(b"0" * 4096)
        assert b"over 4096 bytes" in converse(stranger, [])
        converse(socket.create_connection(address), endless(HELLO))
        said = host.communicate(timeout=PATIENCE_SECONDS)[0]
        assert "over 16777216 bytes" in said and "after 3 ticks" in said


@pytest.mark.parametrize(
    ("line", "start", "sound", "answer"),
    [
        ("microrts", b"budget ", b"budget 100 -1\n", b"ack"),
        ("serve", b"GET /", b"GET / HTTP/1.1\r\nHost: ADDRESS\r\n\r\n", b"200 OK"),
        (
            "serve",
            b"POST /call HTTP/1.1\r\nHost: ADDRESS\r\nContent-Length: 2147483648\r\n\r\n",
            b"GET / HTTP/1.1\r\nHost: ADDRESS\r\n\r\n",
            b"200 OK",
        ),
    ],
    ids=["microrts-line", "serve-head", "serve-body"],
)
def test_a_server_outlives_an_endless_request(line: str, start: bytes, sound: bytes, answer: bytes) -> None:
    with server(line) as (_, address):
        name = f"{address[0]}:{address[1]}".encode()
        converse(socket.create_connection(address), endless(start.replace(b"ADDRESS", name)))
        assert answer in converse(socket.create_connection(address), [sound.replace(b"ADDRESS", name)])
