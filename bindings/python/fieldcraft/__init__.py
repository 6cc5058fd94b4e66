"""Strategy game AI that reads terrain, plans and explains itself.

>>> import fieldcraft
>>> analysis = fieldcraft.analyze("three-passes")
>>> analysis.chokepoints[0].centre

The types of the answers are in `terrain`, `tactics`, `planner`, `schedule`, `review`, `game`, `matches` and `tournaments`.
"""

from . import engines, game, matches, planner, review, schedule, tactics, terrain, tournaments
from ._analysis import Analysis, analyze, analyze_mesh
from ._errors import FieldcraftError, OutOfBudget
from ._influence import Influence
from ._native import VERSION as __version__
from ._picture import Picture
from .engines import Engine, Outcome
from .game import Observation, Opponent, Order, Player, Start
from .matches import Game, Match, explain, play
from .planner import plan, validate
from .review import check
from .schedule import build_order
from .tactics import Force
from .tournaments import tournament, tune

__all__ = [
    "Analysis",
    "Engine",
    "FieldcraftError",
    "Force",
    "Game",
    "Influence",
    "Match",
    "Observation",
    "Opponent",
    "Order",
    "OutOfBudget",
    "Outcome",
    "Picture",
    "Player",
    "Start",
    "__version__",
    "analyze",
    "analyze_mesh",
    "build_order",
    "check",
    "engines",
    "explain",
    "game",
    "matches",
    "plan",
    "planner",
    "play",
    "review",
    "schedule",
    "tactics",
    "terrain",
    "tournament",
    "tournaments",
    "tune",
    "validate",
]
