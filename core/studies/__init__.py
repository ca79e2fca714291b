"""What the linked views show: functions of a scene, or of a scene and the result that came from it.

Each returns a frozen value, or `Unavailable` with a sentence that says why there is nothing to show.
"""

from .circle import Circle, enclosing_circle
from .dual_geometry import DualGeometry, dual_geometry
from .kkt import Case, KktTable, kkt_table
from .losses import Loss, Losses, losses
from .pair import Unavailable
from .path import CPath, path_over_c
from .scoreboard import MARGIN_MEANING, Score, Scoreboard, scoreboard
from .split import Split, split_of
from .support import support_only, support_only_sentence
from .terms import Term, Terms, terms

__all__ = [
    "MARGIN_MEANING",
    "CPath",
    "Case",
    "Circle",
    "DualGeometry",
    "KktTable",
    "Loss",
    "Losses",
    "Score",
    "Scoreboard",
    "Split",
    "Term",
    "Terms",
    "Unavailable",
    "dual_geometry",
    "enclosing_circle",
    "kkt_table",
    "losses",
    "path_over_c",
    "scoreboard",
    "split_of",
    "support_only",
    "support_only_sentence",
    "terms",
]
