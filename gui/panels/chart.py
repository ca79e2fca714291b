"""The one chart of the linked views.

pyqtgraph keeps the range, the zoom and the aspect, and chooses the ticks. The chart paints them on the page
itself, in pixels as the plane does, because pyqtgraph's own export to SVG does not work.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.arrays import Floats, Indices
from core.dataset import Dataset
from core.text import brief
from core.view import Bounds, can_show

from ..canvas.strokes import pen, polygon
from ..canvas.symbols import Symbol, class_symbol
from ..canvas.viewport import Viewport
from ..theme import faded
from .page import Page, Spot, text_width

TICK = 11
GUTTER = 40
"""The room for the numbers to the left of a chart."""
FAR = 1e5
TANGLED = 2500
"""A length in pixels."""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    title: str = ""
    log: bool = False
    whole: bool = False
    """Only whole numbers are marked."""
    suffix: str = ""

    def forward(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, float)
        return np.log10(np.maximum(values, 1e-300)) if self.log else values


def scale_from_zero(values: ArrayLike, whole: bool = False, suffix: str = "") -> Scale:
    """Up to a round number, so that the axis holds still while the values move a little."""
    top = max(float(np.max(values, initial=0)), 1.0 * whole) or 1.0
    power = 10.0 ** math.floor(math.log10(top))
    top = next(factor * power for factor in (1, 1.5, 2, 3, 4, 6, 8, 10) if factor * power >= top * (1 - 1e-9))
    return Scale(-0.04 * top, 1.04 * top, whole=whole, suffix=suffix)


def log_scale(values: Floats) -> Scale:
    """Over whole decades."""
    shown = values[np.isfinite(values) & (values > 0)]
    low, high = (np.log10([shown.min(), shown.max()]) if len(shown) else np.zeros(2)).tolist()
    low, high = max(math.floor(low + 1e-9), -290), min(math.ceil(high - 1e-9), 290)
    spare = 0.04 * max(high - low, 1)
    return Scale(10 ** (low - spare), 10 ** (max(high, low + 1) + spare), log=True)


@dataclass(frozen=True)
class Plot:
    """A chart as it lies on one page."""

    page: Page
    box: QRectF
    x: Scale
    y: Scale
    viewport: Viewport

    def pixels(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        (left, right, bottom, top), box = self.viewport.bounds, self.box
        pixels = np.empty((np.size(xs), 2))
        pixels[:, 0] = (self.x.forward(xs) - left) * (box.width() / (right - left)) + box.left()
        pixels[:, 1] = (self.y.forward(ys) - top) * (box.height() / (bottom - top)) + box.top()
        return pixels.clip(-FAR, FAR)

    def place(self, pixel: Floats) -> Floats:
        """The values at a pixel of the page, or at the nearest one inside the chart."""
        place = self.viewport.place((pixel - self._corner).clip(0, [self.box.width(), self.box.height()]))
        return np.array(
            [10**at if scale.log else at for at, scale in zip(place, (self.x, self.y), strict=True)]
        )

    @property
    def _corner(self) -> Floats:
        return np.array([self.box.left(), self.box.top()])

    @contextmanager
    def inside(self, spare: float = 0) -> Iterator[None]:
        with self.page.clipped(self.box.adjusted(-spare, -spare, spare, spare)):
            yield

    def curve(self, xs: ArrayLike, ys: ArrayLike, stroke: QPen) -> None:
        """It breaks where a value is not finite."""
        pixels, painter = self.pixels(xs, ys), self.page.painter
        if (is_finite := np.isfinite(ys)).all():
            painter.setPen(stroke)
            painter.drawPolyline(polygon(pixels))
        else:
            pixels[~is_finite] = np.nan
            painter.strokePath(pg.arrayToQPath(pixels[:, 0], pixels[:, 1], connect="finite"), stroke)

    def trail(self, xs: ArrayLike, ys: ArrayLike, stroke: QPen) -> None:
        """A curve that may be a tangle, which reads better and paints far sooner as a hairline."""
        if np.abs(np.diff(self.pixels(xs, ys), axis=0)).sum() > TANGLED:
            stroke = pen(faded(stroke.color().name(), 0.7), 0.6 if self.page.is_figure else 0)
        self.curve(xs, ys, stroke)

    def area(self, corners: Floats, colour: QColor) -> None:
        painter = self.page.painter
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.page.is_figure)
        painter.drawPolygon(polygon(self.pixels(*corners.T)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def upright(self, x: float, stroke: QPen) -> None:
        at = float(self.pixels(x, self.y.high)[0, 0])
        self.page.rule(at, self.box.top(), at, self.box.bottom(), stroke)

    def level(self, y: float, stroke: QPen) -> None:
        at = float(self.pixels(self.x.high, y)[0, 1])
        self.page.rule(self.box.left(), at, self.box.right(), at, stroke)

    def dots(self, xs: ArrayLike, ys: ArrayLike, symbol: Symbol) -> None:
        self.page.stamp([symbol], self.pixels(xs, ys))

    def points(self, xs: Floats, ys: Floats, data: Dataset, rows: Indices, radius: float) -> None:
        """Points of the scene, which light up and answer the pointer as they do on the plane."""
        page, theme = self.page, self.page.theme
        pixels, labels = self.pixels(xs, ys), data.y[rows]
        page.points.append((pixels, rows))
        shown = _apart(pixels, labels, radius / 2) if len(rows) > 150 else slice(None)
        symbols = [class_symbol(theme, label, radius) for label in range(len(data.class_names))]
        page.stamp(symbols, pixels[shown], labels[shown].astype(np.intp))
        if len(page.selection):
            chosen = np.flatnonzero(np.isin(rows, page.selection))
            halo = Symbol("circle", radius + 4, f"#30{theme.accent[1:]}", theme.accent, 1.2)
            page.stamp([halo], pixels[chosen][_apart(pixels[chosen], labels[chosen], 3)])
            page.texts |= {f"lit {row}": "" for row in rows[chosen[:100]].tolist()}
        if page.hovered in rows:
            ring = Symbol("circle", 11, None, theme.accent, theme.width(2))
            page.stamp([ring], pixels[rows == page.hovered][:1])
            page.texts[f"lit {page.hovered}"] = ""

    def on_drag(self, moved: Callable[[Floats], object], tip: str = "") -> None:
        self.page.spots.append(Spot(self.box, tip=tip, dragged=lambda pixel: moved(self.place(pixel))))


def _apart(pixels: Floats, labels: ArrayLike, cell: float) -> Indices:
    """One point of each class to a cell: the others would be hidden."""
    column, row = np.rint(pixels / cell).astype(np.int64).T
    return np.unique((column * 1_000_003 + row) * 8 + labels, return_index=True)[1]


class Chart:
    def __init__(self, zoomable: bool = False) -> None:
        self.plot: Plot | None = None
        """As it last lay on the screen."""
        self.zoomed: Bounds | None = None
        self._zoomable = zoomable
        self._view = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._axis = pg.AxisItem("bottom", maxTickLength=0)
        self._known: tuple[object, Bounds, Ticks, Ticks] | None = None

    def draw(self, page: Page, box: QRectF, x: Scale, y: Scale, equal: bool = False) -> Plot:
        """The grid and the scales, round `box`."""
        bounds, across, up = self._frame(box, x, y, equal)
        plot = Plot(page, box, x, y, Viewport(bounds, box.width(), box.height()))
        theme, (left, right, bottom, top) = page.theme, bounds
        grid = theme.wash(theme.ink, 0.075 * theme.weight)
        painter, free = page.painter, -math.inf
        columns = [(box.left() + box.width() * (at - left) / (right - left), text) for at, text in across]
        rows = [(box.bottom() - box.height() * (at - bottom) / (top - bottom), text) for at, text in up]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, page.is_figure)
        painter.setPen(pen(grid, 1))
        painter.drawLines([QLineF(at, box.top(), at, box.bottom()) for at, _ in columns])
        painter.drawLines([QLineF(box.left(), at, box.right(), at) for at, _ in rows])
        page.rule(box.left(), box.bottom(), box.right(), box.bottom())
        ends = box.right() - text_width(x.title, 12, True) - 6 if x.title else box.right() + 16
        for at, text in columns:
            half = text_width(text, TICK) / 2
            if free < at - half and at + half < ends:
                free = page.text(at, box.bottom() + 15, text, TICK, theme.muted, align="centre") + 6
        for at, text in rows:
            page.text(box.left() - 5, at + 4, text, TICK, theme.muted, align="right")
        page.text(box.right(), box.bottom() + 15, x.title, 12, bold=True, align="right")
        page.text(box.left(), box.top() - 8, y.title, 12, bold=True)
        if not page.is_figure:
            self.plot = plot
            if self._zoomable:
                self._offer_zoom(page, box)
        return plot

    def _offer_zoom(self, page: Page, box: QRectF) -> None:
        page.spots.append(Spot(box, wheeled=self._zoom))
        if self.zoomed:
            end = page.text(box.right(), box.top() - 8, "Fit the chart", 12, page.theme.accent, align="right")
            page.spots.append(Spot(QRectF(end - 76, box.top() - 24, 80, 22), pressed=self.fit))

    def fit(self) -> None:
        self.zoomed = None

    def _zoom(self, pixel: Floats, notches: float) -> None:
        assert self.plot
        bounds = self.plot.viewport.bounds
        self._view.setAspectLocked(False)
        self._view.setRange(xRange=bounds[:2], yRange=bounds[2:])
        self._view.scaleBy([1.25**-notches] * 2, QPointF(*self.plot.place(pixel)))
        (left, right), (bottom, top) = self._view.viewRange()
        if can_show(left, right) and can_show(bottom, top):
            self.zoomed = left, right, bottom, top

    def _frame(self, box: QRectF, x: Scale, y: Scale, equal: bool) -> tuple[Bounds, Ticks, Ticks]:
        key = box.size(), x, y, equal, self.zoomed
        if not (self._known and self._known[0] == key):
            asked = self.zoomed or (*x.forward([x.low, x.high]), *y.forward([y.low, y.high]))
            self._view.setAspectLocked(False)
            self._view.resize(box.size())
            self._view.setRange(xRange=asked[:2], yRange=asked[2:])
            if equal:
                self._view.setAspectLocked(True)
                self._view.setRange(xRange=asked[:2], yRange=asked[2:])
            (left, right), (bottom, top) = self._view.viewRange()
            across = self._ticks(x, left, right, box.width() / (34 if x.log else 56))
            self._known = (
                key,
                (left, right, bottom, top),
                across,
                self._ticks(y, bottom, top, box.height() / 24),
            )
        return self._known[1:]

    def _ticks(self, scale: Scale, low: float, high: float, most: float) -> Ticks:
        """The finest of pyqtgraph's spacings that leaves each number its room."""
        spacings = [
            spacing
            for size in (40, 80, 160, 320, 640)
            for spacing, _ in self._axis.tickSpacing(low, high, size)
        ]
        step = min((each for each in spacings if (high - low) / each <= most), default=max(spacings))
        if scale.log or scale.whole:
            step = math.ceil(step)
        values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if scale.log:
            return [(power, _power_of_ten(round(power))) for power in values]
        digits = min(3 + max(math.floor(math.log10(max(abs(low), abs(high)) / step)), 0), 15)
        return [(value, _short(value, digits) + scale.suffix) for value in values]


def _power_of_ten(power: int) -> str:
    return brief(10.0**power) if -2 <= power <= 2 else f"10{str(power).translate(_RAISED)}"


def _short(value: float, digits: int) -> str:
    for size, letter in ((1e6, "M"), (1e3, "k")):
        if 1e4 <= abs(value) < 1e9 and abs(value) >= size:
            return brief(value / size, digits) + letter
    return brief(value, digits)
