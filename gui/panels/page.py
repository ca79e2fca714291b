"""What a view writes on. The screen and an export are painted by the same calls."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QStaticText

from core.arrays import Floats, Indices

from ..canvas.strokes import pen
from ..canvas.symbols import Symbol, draw_symbol, stamp
from ..theme import LIGHT, Theme
from .formulas import formula, formula_bitmap

Align = Literal["left", "centre", "right"]
Mark = Symbol | QPen
MARGIN = 16
NOTE = 12
"""The size of small print."""
_SHIFTS = {"left": 0, "centre": 0.5, "right": 1}


@dataclass
class Spot:
    """A part of the page that answers the pointer."""

    box: QRectF
    row: int | None = None
    tip: str = ""
    pressed: Callable[[], object] | None = None
    dragged: Callable[[Floats], object] | None = None
    wheeled: Callable[[Floats, float], object] | None = None
    is_chosen: bool | None = None
    """Not None for one of a list of choices, which the arrow keys go through."""


@dataclass
class Page:
    """Lengths are those of an ordinary window. The painter is scaled by `zoom` already."""

    painter: QPainter
    theme: Theme
    width: float
    height: float
    zoom: float
    is_figure: bool
    hovered: int | None = None
    selection: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    controls: QRectF = field(default_factory=QRectF)
    """The top right corner, if widgets lie there."""
    texts: dict[str, str] = field(default_factory=dict)
    """Each text that was written with a key."""
    spots: list[Spot] = field(default_factory=list)
    points: list[tuple[Floats, Indices]] = field(default_factory=list)
    """Where points were drawn, and their rows."""

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float = 13,
        colour: str = "",
        bold: bool = False,
        align: Align = "left",
        key: str = "",
    ) -> float:
        """Returns where it ends."""
        font = self.theme.font(size, bold) if self.is_figure else _font(size, bold)
        width = (
            QFontMetricsF(font).horizontalAdvance(text) if self.is_figure else text_width(text, size, bold)
        )
        left, painter = x - width * _SHIFTS[align], self.painter
        painter.setFont(font)
        painter.setPen(_ink(colour or self.theme.ink))
        if self.is_figure:
            painter.drawText(QPointF(left, baseline), text)
        else:
            painter.drawStaticText(
                QPointF(left, baseline - _metrics(size, bold).ascent()), _laid_out(text, size, bold)
            )
        if key:
            self.texts[key] = text
        return left + width

    def note(self, x: float, baseline: float, text: str, align: Align = "left", key: str = "") -> float:
        return self.text(x, baseline, text, NOTE, self.theme.muted, align=align, key=key)

    def paragraph(
        self, box: QRectF, text: str, size: float = NOTE, key: str = "", align: Align = "left"
    ) -> None:
        flags = Qt.AlignmentFlag.AlignCenter if align == "centre" else Qt.AlignmentFlag.AlignTop
        self.painter.setFont(self.theme.font(size))
        self.painter.setPen(self.theme.muted)
        self.painter.drawText(box, flags | Qt.TextFlag.TextWordWrap, text)
        if key:
            self.texts[key] = text

    def say(self, sentence: str, top: float = 0) -> None:
        """In place of content that has no meaning."""
        box = QRectF(4 * MARGIN, top, self.width - 8 * MARGIN, self.height - top)
        self.paragraph(box, sentence, 14, "sentence", "centre")

    def formula(self, x: float, baseline: float, name: str, size: float = 1.0, colour: str = "") -> float:
        """Returns where it ends."""
        painter, colour = self.painter, colour or self.theme.ink
        renderer = formula(name, colour)
        box = QRectF(renderer.viewBoxF().topLeft() * size, renderer.viewBoxF().size() * size)
        box.moveTo(x, baseline + box.top())
        if self.is_figure:
            renderer.render(painter, box)
        else:
            zoom = self.zoom * painter.device().devicePixelRatioF()
            with self._unscaled(zoom):
                painter.drawPixmap(
                    (box.topLeft() * zoom).toPoint(), formula_bitmap(name, colour, zoom * size)
                )
        self.texts[f"formula {name}"] = name
        return box.right()

    def rule(self, x1: float, y1: float, x2: float, y2: float, stroke: QPen | None = None) -> None:
        self.painter.setPen(stroke or pen(self.theme.rule, 1))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.is_figure or stroke is not None)
        self.painter.drawLine(QLineF(x1, y1, x2, y2))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def shade(self, box: QRectF, colour: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRoundedRect(box, 4, 4)

    def link(self, box: QRectF, row: int | None, tip: str = "") -> None:
        """What is next written in the box is about this point, and lights up with it."""
        self.spots.append(Spot(box, row, tip))
        if row is not None and (row == self.hovered or row in self.selection):
            self.shade(box, self.theme.wash(self.theme.accent, 0.24 if row == self.hovered else 0.14))
            self.texts[f"lit {row}"] = ""

    def entry(
        self, x: float, baseline: float, mark: Mark, text: str, size: float = NOTE, key: str = ""
    ) -> float:
        """One entry of a legend. Returns where it ends."""
        if isinstance(mark, Symbol):
            draw_symbol(self.painter, mark, x + 7, baseline - 4.5)
        else:
            self.rule(x - 1, baseline - 4.5, x + 15, baseline - 4.5, mark)
        return self.text(x + 20, baseline, text, size, key=key)

    def legend(
        self, x: float, baseline: float, entries: Sequence[tuple[Mark, str]], right: float = 0
    ) -> None:
        """Side by side, and on further lines if they would pass `right`."""
        at = x
        for mark, text in entries:
            if at > x and at + 20 + text_width(text, NOTE) > (right or self.width):
                at, baseline = x, baseline + 18
            at = self.entry(at, baseline, mark, text) + 14

    def stamp(self, symbols: Sequence[Symbol], places: Floats, kinds: Indices | None = None) -> None:
        zoom = self.zoom
        sized = [replace(each, radius=each.radius * zoom, width=each.width * zoom) for each in symbols]
        with self._unscaled(zoom):
            stamp(self.painter, sized, places * zoom, kinds, self.is_figure)

    @contextmanager
    def clipped(self, box: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self.painter.restore()
            # Qt's SVG writer would otherwise keep the inner clip, and cut away all that follows.
            self.painter.setClipRect(QRectF(0, 0, self.width, self.height))

    @contextmanager
    def _unscaled(self, zoom: float) -> Iterator[None]:
        """A bitmap is sharp only on the device's own pixels."""
        self.painter.save()
        self.painter.scale(1 / zoom, 1 / zoom)
        try:
            yield
        finally:
            self.painter.restore()


@lru_cache(maxsize=2048)
def text_width(text: str, size: float = 13, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


@lru_cache(maxsize=256)
def shortened(text: str, width: float, size: float = 13) -> str:
    return _metrics(size, False).elidedText(text, Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=32)
def _font(size: float, bold: bool) -> QFont:
    return LIGHT.font(size, bold)


@lru_cache(maxsize=32)
def _metrics(size: float, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(_font(size, bold))


@lru_cache(maxsize=64)
def _ink(colour: str) -> QPen:
    return QPen(QColor(colour))


@lru_cache(maxsize=1024)
def _laid_out(text: str, size: float, bold: bool) -> QStaticText:
    """Most of a page is the same from frame to frame, and shaping it is most of the cost."""
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static


@lru_cache(maxsize=1024)
def fitting(text: str, room: float, size: int = 13) -> int:
    """The size at which it fits. A number is made smaller, never cut short."""
    return max(min(size, int(size * room / (text_width(text, size) or 1))), 6)
