"""The vector w, as an arrow that stands on the boundary."""

import math
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from core.classifiers import Line
from core.geometry import chord

from ...theme import Theme
from ..picture import Picture
from ..strokes import draw_arrow, draw_tag, tag_box
from ..viewport import Viewport


@dataclass(frozen=True)
class _Arrow:
    tail: QPointF
    tip: QPointF
    text: str
    box: QRectF


def draw_normal(painter: QPainter, picture: Picture) -> None:
    line, theme = picture.result.line, picture.theme
    if not (line and line.norm and {"normal", "boundary"} <= picture.layers):
        return
    # Off the middle, where the points crowd, and clear of any handles.
    share = 0.4 if picture.scene.method == "own_line" else 0.2
    if arrow := _arrow(line, picture.viewport, theme, share):
        draw_arrow(painter, arrow.tail, arrow.tip, theme.ink, theme.width(1.7))
        # A backing would hide a point, which matters unless there are thousands.
        draw_tag(painter, theme, arrow.box, arrow.text, theme.ink, backed=picture.radius < 3)
        picture.tags.append(arrow.box)


@lru_cache(maxsize=1)
def _arrow(line: Line, viewport: Viewport, theme: Theme, share: float) -> _Arrow | None:
    """It stands that share of the way up the line. None if the line is out of sight."""
    ends = viewport.pixels(chord(line, viewport.bounds)).tolist()
    if len(ends) < 2:
        return None
    upper, lower = (QPointF(*end) for end in sorted(ends, key=lambda end: end[1]))
    tail = lower + (upper - lower) * share
    w = [each / unit for each, unit in zip(line.w, viewport.unit.tolist(), strict=True)]
    length = math.hypot(*w)
    to_scale = 26 * theme.scale <= length <= min(viewport.width, viewport.height) / 3
    tip = tail + QPointF(*w) * (1 if to_scale else 48 * theme.scale / length)
    text = "w" if to_scale else "direction of w"
    return _Arrow(tail, tip, text, tag_box(viewport, theme, text, (tip.x(), tip.y()), w))
