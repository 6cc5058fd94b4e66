"""How many peers each server takes, and how long it waits for them."""

import contextlib
import select
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from page import Page, packet, post
from product import MIB, PATIENCE_SECONDS, Address, run, server

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
HOST = "host --game 1 --ticks 3 --player remote"


@contextlib.contextmanager
def peers(address: Address, count: int) -> Iterator[list[socket.socket]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(socket.create_connection(address, PATIENCE_SECONDS)) for _ in range(count)]


def has_news(peer: socket.socket, seconds: float = 0) -> bool:
    """Whether it is answered or hung up on within `seconds`."""
    return bool(select.select([peer], [], [], seconds)[0])


def hello(name: str) -> bytes:
    return b'{"type":"hello","protocol":1,"name":"%s"}\n' % name.encode()


def test_the_table_gives_a_request_30_seconds_however_it_dawdles() -> None:
    began = time.monotonic()
    with server("serve") as (_, address), peers(address, 3) as (silent, cut_short, dripping):
        cut_short.sendall(b"POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        dripping.sendall(b"GET /")
        while not has_news(dripping, 0.5):
            assert time.monotonic() - began < PATIENCE_SECONDS
            dripping.sendall(b"a")
        assert time.monotonic() - began >= 30
        for peer in silent, cut_short, dripping:
            assert b"408 Request Timeout" in peer.recv(MIB)
        Page(address)


def test_the_table_serves_64_connections_and_the_next_waits_its_turn() -> None:
    with server("serve", mib=256) as (_, address), peers(address, 65) as (*served, waiting):
        waiting.sendall(GET)
        assert not has_news(waiting, 0.5)
        served[-1].sendall(GET)
        assert b"200 OK" in served[-1].recv(MIB)
        served[-1].close()
        assert b"200 OK" in waiting.recv(MIB)


def test_the_largest_uploads_at_once_take_the_memory_of_one() -> None:
    call = {"name": "read_orders"}
    # The length of the file is written in the packet too.
    room = 64 * MIB - len(packet("a", call, {"big": b""})) - len("1234567")
    largest = packet("a", call, {"big": bytes(room)})
    assert len(largest) == 64 * MIB
    with server("serve", mib=256) as (_, address), ThreadPoolExecutor(8) as pool:
        Page(address)
        for answer in pool.map(post, [address] * 8, [largest] * 8):
            assert "big: such a file may be at most 4 MiB" in answer["error"]


def test_the_oldest_of_65_strangers_makes_way_at_the_host() -> None:
    with server(HOST, mib=256) as (host, address), peers(address, 65) as (oldest, second, *_):
        assert oldest.recv(MIB) == b""
        second.sendall(hello("n" * 65))
        assert b'"start"' in second.recv(MIB)
        second.close()
        said = host.communicate(timeout=PATIENCE_SECONDS)[0]
        assert said.startswith(f"{'n' * 64} has joined") and "after 3 ticks" in said


def test_the_host_outlasts_a_flood_of_strangers() -> None:
    with server(HOST, mib=256) as (host, address), peers(address, 500) as (*_, last):
        last.sendall(hello("last"))
        assert b'"start"' in last.recv(MIB)
        last.close()
        assert "after 3 ticks" in host.communicate(timeout=PATIENCE_SECONDS)[0]


def test_the_host_waits_no_longer_than_it_is_told_to() -> None:
    ran = run(f"{HOST} --port 0 --wait 0.1")
    assert ran.returncode == 3 and "not all taken in time" in ran.stderr
    with server(f"{HOST} --patience 0.1") as (host, address), peers(address, 1) as [stalled]:
        stalled.sendall(hello("stalled"))
        said = host.communicate(timeout=PATIENCE_SECONDS)[0]
        assert "fell 0.1 s behind" in said and "after 3 ticks" in said


def test_microrts_takes_the_longest_line_from_32_engines_and_refuses_one_more() -> None:
    with server("microrts") as (bot, address), peers(address, 33) as (*engines, refused):
        assert bot.stdout and refused.recv(MIB) == b""
        assert "32 are open already" in bot.stdout.readline()
        for engine in engines:
            assert engine.recv(MIB)
            engine.sendall(b"budget 100 -1".ljust(4 * MIB - 1))
        for engine in engines:
            engine.sendall(b"\n")
            assert engine.recv(MIB) == b"ack\n"
        engines[0].sendall(b" " * (4 * MIB + 1))
        assert "at most 4 MiB" in bot.stdout.readline()
        assert engines[0].recv(MIB) == b""
        with peers(address, 1) as [latecomer]:
            assert latecomer.recv(MIB)


def test_microrts_hangs_up_on_a_silent_engine() -> None:
    with server("microrts --patience 0.1") as (bot, address), peers(address, 1) as [silent]:
        assert bot.stdout and silent.recv(MIB)
        assert "silent for 0.1 s" in bot.stdout.readline()
        assert silent.recv(MIB) == b""
