"""Strategy game AI that reads terrain, plans and explains itself.

>>> import fieldcraft
>>> analysis = fieldcraft.analyze("three-passes")
>>> analysis.chokepoints[0].centre

The types of the answers are in `terrain`, `tactics`, `planner`, `schedule`, `game`, `matches` and `tournaments`.
"""

from . import game, matches, planner, schedule, tactics, terrain, tournaments
from ._analysis import Analysis, analyze, analyze_mesh
from ._errors import FieldcraftError, OutOfBudget
from ._influence import Influence
from ._native import VERSION as __version__
from ._picture import Picture
from .game import Observation, Opponent, Order, Player, Start
from .matches import Game, Match, explain, play
from .planner import plan, validate
from .schedule import build_order
from .tactics import Force
from .tournaments import tournament, tune

__all__ = [
    "Analysis",
    "FieldcraftError",
    "Force",
    "Game",
    "Influence",
    "Match",
    "Observation",
    "Opponent",
    "Order",
    "OutOfBudget",
    "Picture",
    "Player",
    "Start",
    "__version__",
    "analyze",
    "analyze_mesh",
    "build_order",
    "explain",
    "game",
    "matches",
    "plan",
    "planner",
    "play",
    "schedule",
    "tactics",
    "terrain",
    "tournament",
    "tournaments",
    "tune",
    "validate",
]
