"""Lines, areas and labels, all in pixels."""

from collections.abc import Iterable

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from core.arrays import Floats

from ..theme import Theme, faded
from .viewport import Viewport


def pen(colour: str | QColor, width: float, dashes: tuple[float, ...] = ()) -> QPen:
    """`dashes` are in pen widths. Round caps would cost eight times as much."""
    result = QPen(QColor(colour), width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        result.setDashPattern(list(dashes))
    return result


def polygon(pixels: Floats) -> QPolygonF:
    result = QPolygonF()
    if len(pixels):
        # One copy into Qt's own memory, in place of an object for each corner.
        result.resize(len(pixels))
        memory = shiboken6.VoidPtr(result.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64)[:] = pixels.ravel()  # type: ignore[call-overload]
    return result


def draw_curves(painter: QPainter, viewport: Viewport, curves: Iterable[Floats], stroke: QPen) -> None:
    painter.setPen(stroke)
    for curve in curves:
        pixels = viewport.pixels(curve)
        if len(pixels) == 2:
            # Qt draws a line ten times as fast as a polyline of one piece.
            painter.drawLine(QLineF(*pixels.ravel().tolist()))
        else:
            painter.drawPolyline(polygon(pixels))


def fill_rings(painter: QPainter, viewport: Viewport, rings: Iterable[Floats], colour: QColor) -> None:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(polygon(viewport.pixels(ring)))
        path.closeSubpath()
    painter.fillPath(path, colour)


def draw_segments(painter: QPainter, viewport: Viewport, starts: Floats, ends: Floats, stroke: QPen) -> None:
    """Segments between places, cut at the edge of the view so that a deep zoom stays quick."""
    first, along = viewport.pixels(starts), (ends - starts) / viewport.unit
    along[along == 0] = 1e-9
    near, far = (-5 - first) / along, (np.array([viewport.width, viewport.height]) + 5 - first) / along
    enter = np.maximum(np.minimum(near, far).max(axis=1, keepdims=True), 0)
    leave = np.minimum(np.maximum(near, far).min(axis=1, keepdims=True), 1)
    lines = np.hstack([first + enter * along, first + leave * along])[(enter < leave)[:, 0]]
    painter.setPen(stroke)
    painter.drawLines([QLineF(*line) for line in lines.tolist()])


def draw_arrow(painter: QPainter, tail: Floats, tip: Floats, colour: str, width: float) -> None:
    along = (tip - tail) / np.hypot(*(tip - tail))
    across, neck = np.array([-along[1], along[0]]) * 2.4 * width, tip - 5.5 * width * along
    painter.setPen(pen(colour, width))
    painter.drawLine(QPointF(*tail), QPointF(*neck))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([tip, neck + across, neck - across])))


def tag_box(viewport: Viewport, theme: Theme, text: str, pixel: Floats, away: Floats | None = None) -> QRectF:
    """Where a label goes: centred on the pixel, or beside it in the direction `away`; always in sight."""
    metrics = QFontMetricsF(theme.font(12))
    size = np.array([metrics.horizontalAdvance(text) + 10 * theme.scale, metrics.height() + 4 * theme.scale])
    centre = pixel if away is None else pixel + away * size / 2 / np.abs(away).max()
    room = np.array([viewport.width, viewport.height - 18 * theme.scale]) - size - 4
    return QRectF(*np.maximum(np.minimum(centre - size / 2, room), 4), *size)


def draw_tag(
    painter: QPainter, theme: Theme, box: QRectF, text: str, colour: str, backed: bool = True
) -> None:
    if backed:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.paper, 0.88))
        painter.drawRoundedRect(box, 4, 4)
    painter.setFont(theme.font(12))
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
