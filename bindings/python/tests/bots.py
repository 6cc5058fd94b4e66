"""Players for the tests, in a module that worker processes can import."""

import os
import signal
from collections.abc import Iterator
from pathlib import Path

from declared import checked
from fieldcraft import Observation, Order, Player


class Charger(Player):
    """Sends everyone at the first enemy."""

    def decide(self, observation: Observation) -> Iterator[Order]:
        if observation.tick < 2:
            checked([self.start, observation])
        enemies = [unit for unit in observation.units if self.start.is_enemy(unit)]
        busy = {report.unit for report in observation.reports if report.status == "running"}
        for unit in observation.units:
            if enemies and unit.owner == self.start.player and unit.id not in busy:
                yield Order.attack(unit.id, enemies[0].id)


class Doomed(Charger):
    """Kills its own process in the middle of a game, if it is the one to remove the file that `FUSE` names."""

    def decide(self, observation: Observation) -> Iterator[Order]:
        if observation.tick == 20 and self.start.player == 1 and "FUSE" in os.environ:
            try:
                Path(os.environ["FUSE"]).unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileNotFoundError:
                pass
        return super().decide(observation)
