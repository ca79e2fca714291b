"""What a drag spoils. Most moves of a point leave the line where it was, and then little needs painting."""

import math

import numpy as np
from PySide6.QtCore import QRect

from core.arrays import Indices, signs_of
from core.geometry import feet
from core.result import Result

from .layers.hulls import shows_hulls
from .picture import Picture

REACH = 60
"""How many pixels above or below a point its rings and its label can lie."""


def damage(before: Picture, after: Picture, moved: Indices) -> QRect | None:
    """A strip outside which the pictures are alike, where only those rows moved. None if there is none."""
    line, viewport = after.result.line, after.viewport
    if not (line and line.norm and _same_solution(before.result, after.result)):
        return None
    if (before.viewport, before.theme, before.layers) != (viewport, after.theme, after.layers):
        return None
    # One point can reshape a hull, or change another's α.
    if "alpha" in after.layers or shows_hulls(after.scene):
        return None
    places = np.concatenate([before.scene.data.X[moved], after.scene.data.X[moved]])
    if margins := after.result.margins:
        # Slack runs from a point to the margin of its class.
        levels = signs_of(after.scene.data.y[moved] == margins.divider.positive)
        places = np.concatenate([places, feet(line, places, np.concatenate([levels, levels]))])
    heights, reach = viewport.pixels(places)[:, 1], REACH * after.theme.scale
    top, bottom = max(heights.min() - reach, 0), min(heights.max() + reach, viewport.height)
    return QRect(0, math.floor(top), math.ceil(viewport.width), math.ceil(bottom - top) + 1)


def _same_solution(a: Result, b: Result) -> bool:
    """The same lines, and the same kind of mark on each point."""
    if (a.line, a.classifier, a.ghosts) != (b.line, b.classifier, b.ghosts) or a.run or b.run:
        return False
    return _marks(a) == _marks(b)


def _marks(result: Result) -> list[bytes]:
    margins = result.margins
    kinds = [result.wrong, margins.rows, margins.on_margin] if margins else [result.wrong]
    return [np.asarray(rows).tobytes() for rows in kinds]
