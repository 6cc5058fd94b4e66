"""Prints the CPU seconds of a game as it is played, and of the engine running that game's commands without us.

It runs them in two ways: stepped through the interface that any bot must use, and from its own replay file.
A shared machine's speed drifts by more than the differences. So the three take turns, each stopped while another runs.
"""

import argparse
import atexit
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

NOBODY = 65_534
REPLY_WITH_NOTHING = "AIInterface.prototype.GetFullRepresentation = () => ({}); 0"


class Run:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        # Once it has ended: its own CPU seconds, and its children's.
        self.seconds: tuple[float, float] | None = None
        atexit.register(self.abandon)

    def abandon(self) -> None:
        """A stopped process would outlive an interrupt."""
        if self.process.poll() is None:
            self.signal(signal.SIGKILL)

    def signal(self, number: int) -> None:
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        os.kill(pid, number)
        for child in children:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(child), number)

    def work(self, seconds: float) -> None:
        self.signal(signal.SIGCONT)
        time.sleep(seconds)
        self.signal(signal.SIGSTOP)

    def take_turn(self, seconds: float) -> None:
        if self.seconds:
            return
        self.work(seconds)
        # Until it is waited for, a process that has ended keeps its accounts.
        state, *fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        if state == "Z":
            user, system, their_user, their_system = (int(it) / os.sysconf("SC_CLK_TCK") for it in fields[10:14])
            self.seconds = (user + system, their_user + their_system)


class Stepped(Run):
    """The engine, given the commands of a `replay` turn by turn and asked for nothing."""

    def __init__(self, replay: Path) -> None:
        start, *lines = replay.read_text().splitlines()
        self.requests = [("/reset", start.removeprefix("start ")), ("/evaluate", REPLY_WITH_NOTHING)]
        for word, *rest in (line.split(" ", 2) for line in lines):
            if word == "turn":
                self.requests.append(("/step", ""))
            elif word == "cmd":
                self.requests[-1] = ("/step", f"{self.requests[-1][1]}{';'.join(rest)}\n")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = free.getsockname()
        first_game = ["-autostart=random/mainland", "-autostart-size=128", "-autostart-disable-replay"]
        interface = f"--rl-interface=127.0.0.1:{self.address[1]}"
        super().__init__(engine(replay.parent, "-quickstart", "-autostart-nonvisual", *first_game, interface))
        while self.process.poll() is None:
            with contextlib.suppress(ConnectionRefusedError):
                self.post("/evaluate", "0")
                return
            time.sleep(0.02)
        raise SystemExit("the engine did not start")

    def post(self, path: str, body: str) -> None:
        with socket.create_connection(self.address) as connection:
            connection.sendall(f"POST {path} HTTP/1.0\r\nContent-Length: {len(body.encode())}\r\n\r\n{body}".encode())
            os.kill(self.process.pid, signal.SIGCONT)
            while connection.recv(1 << 20):
                pass
            os.kill(self.process.pid, signal.SIGSTOP)

    def work(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while self.requests and time.monotonic() < end:
            self.post(*self.requests.pop(0))
        if not self.requests:
            os.kill(self.process.pid, signal.SIGKILL)


def engine(home: Path, *arguments: str) -> subprocess.Popen[bytes]:
    program = shutil.which("pyrogenesis") or "/usr/games/pyrogenesis"
    # The engine refuses to run as root. With no PATH it starts no debugger when it trips over its own shutdown.
    user = NOBODY if os.geteuid() == 0 else None
    if user:
        os.chown(home, user, user)
    environment, quiet = {"HOME": str(home), "PATH": str(home)}, subprocess.DEVNULL
    return subprocess.Popen([program, *arguments], env=environment, user=user, group=user, stdout=quiet, stderr=quiet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to `fieldcraft zeroad`.")
    parser.add_argument("binary")
    arguments, flags = parser.parse_known_args()
    game = [arguments.binary, "zeroad", *flags, "--json"]
    with tempfile.TemporaryDirectory() as folder:
        minutes = json.loads(subprocess.check_output([*game, "--engine-replay", folder]))["seconds"] / 60
        replay = Path(folder) / "commands.txt"
        runs: list[Run] = [Stepped(replay), Run(engine(replay.parent, f"-replay={replay}"))]
        runs.append(Run(subprocess.Popen(game, stdout=subprocess.DEVNULL)))
        while not all(run.seconds for run in runs):
            # In about the ratio of their costs, so that all are at the same stage of the game.
            for run, seconds in zip(runs, (0.23, 0.2, 0.28), strict=True):
                run.take_turn(seconds)
    if runs[-1].process.wait():
        raise SystemExit(f"failed: {' '.join(game)}")
    (stepped, _), (replayed, _), (ours, with_scripts) = (run.seconds or (0, 0) for run in runs)
    played = ours + with_scripts
    print("| Minutes | Played | Our process | Engine, stepped | We add | Engine, from its replay | We add |")
    cells = [f"{minutes:.0f}", f"{played:.1f} s", f"{ours:.1f} s"]
    print("|", " | ".join(cells + [f"{it:.1f} s | {played / it - 1:.0%}" for it in (stepped, replayed)]), "|")


if __name__ == "__main__":
    main()
