"""The points: markers while they can be told apart, and their density beyond that."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from core.arrays import Indices
from core.dataset import Dataset

from ...theme import Theme
from ..picture import MOST_MARKERS, marker_radius
from ..symbols import class_symbol, stamp
from ..viewport import Viewport

MOST_EXPORTED_MARKERS = 20_000
CELL = 2
"""The side of a density cell, in pixels."""


def draw_points(
    painter: QPainter, data: Dataset, viewport: Viewport, theme: Theme, exact: bool = False, in_sight: int = 0
) -> int:
    """Returns how many are in view. `in_sight` counts any others that are drawn separately."""
    most = MOST_EXPORTED_MARKERS if exact else MOST_MARKERS
    if len(data) > most:
        # A thin sample tells, much sooner than a count, that there are far too many for markers.
        sample = viewport.rows_in_sight(data.X[::16])
        if len(sample) > most / 8:
            return _draw_density(painter, data, viewport, theme)
    rows = viewport.rows_in_sight(data.X)
    if len(rows) > most:
        return _draw_density(painter, data.subset(rows), viewport, theme)
    radius = marker_radius(len(rows) + in_sight)
    symbols = [class_symbol(theme, label, radius) for label in range(len(data.class_names))]
    rows = _shuffled(rows)
    stamp(painter, symbols, viewport.pixels(data.X[rows]), data.y[rows], exact)
    return len(rows)


def _shuffled(rows: Indices) -> Indices:
    """An order that mixes the classes, so that none paints over another, and holds during a pan."""
    return rows[np.argsort(rows.astype(np.uint32) * np.uint32(2654435761))]


def _draw_density(painter: QPainter, data: Dataset, viewport: Viewport, theme: Theme) -> int:
    side = round(CELL * theme.scale)
    columns, rows = math.ceil(viewport.width / side), math.ceil(viewport.height / side)
    classes = len(data.class_names)
    tally = np.bincount(
        _cells(data, viewport, side, columns, rows), minlength=classes * (rows + 2) * (columns + 2)
    )
    counts = (
        tally.reshape(classes, rows + 2, columns + 2)[:, 1:-1, 1:-1].astype(np.float32).reshape(classes, -1)
    )
    total = counts.sum(axis=0)
    used = np.flatnonzero(total > 0)
    total = total[used]
    colours = np.array([QColor(colour).getRgb()[:3] for colour in theme.classes[:classes]], np.float32)  # type: ignore[index]
    red, green, blue = (colours.T @ (counts.take(used, axis=1) / total)).astype(np.uint32)
    least = 0.75 if total.sum() < 50_000 else 0.42
    opacity = least + (1 - least) * np.log(total) / np.log(total.max(initial=2))
    argb = np.zeros(rows * columns, np.uint32)
    argb[used] = (255 * opacity).astype(np.uint32) << 24 | red << 16 | green << 8 | blue
    image = QImage(argb.data, columns, rows, QImage.Format.Format_ARGB32)
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(QRectF(0, 0, columns * side, rows * side), image)
    painter.restore()
    return int(total.sum())


def _cells(data: Dataset, viewport: Viewport, side: int, columns: int, rows: int) -> Indices:
    """Each point's index in a (class, row, column) grid, whose rim collects all that is out of sight."""
    cells = np.empty(len(data), np.intp)
    corner, per_unit = viewport.corner - side * viewport.unit, 1 / (side * viewport.unit)
    # In blocks that stay in the processor's cache.
    for first in range(0, len(data), 32_768):
        block = slice(first, first + 32_768)
        column = ((data.X[block, 0] - corner[0]) * per_unit[0]).clip(0, columns + 1).astype(np.int32)
        row = ((data.X[block, 1] - corner[1]) * per_unit[1]).clip(0, rows + 1).astype(np.int32)
        cells[block] = (data.y[block] * np.int32(rows + 2) + row) * (columns + 2) + column
    return cells
