"""The legend: the classes, then whatever marks the other layers used."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterStateGuard

from core import markup
from core.glossary import Term, meaning_of
from core.text import brief

from ...drawing.picture import Picture
from ...drawing.rich_text import RichText, UserFormulas
from ...drawing.symbols import Mark, class_symbol, draw_mark, is_on_pixels
from ...theme import Theme, faded

TYPE_SIZE = 12
"""Of the legend and of all text around a figure's plane. An export's font size applies to this text."""
Name = str | tuple[markup.Paragraph, ...]
"""Literal text, or a line of markup."""
Entry = tuple[Mark, Name]


class ExplainedEntry(NamedTuple):
    entry: Entry
    meaning: str
    is_class: bool


@dataclass(frozen=True)
class Legend:
    theme: Theme
    left: float
    right: float
    entries: list[Entry] = field(hash=False)
    formulas: UserFormulas


class NameWriter:
    """Measures and writes names, in the legend's type."""

    def __init__(self, theme: Theme, formulas: UserFormulas) -> None:
        self._theme, self._formulas = theme, formulas
        self.font = theme.font(TYPE_SIZE)
        self.metrics = QFontMetricsF(self.font)

    def shortened(self, name: Name, room: float) -> Name:
        """A formula cannot be shortened."""
        if isinstance(name, str):
            return self.metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        return name

    def width(self, name: Name) -> float:
        if isinstance(name, str):
            return self.metrics.horizontalAdvance(name)
        return RichText(name, self.font, self._theme, self._formulas).size.width()

    def write(
        self, painter: QPainter, name: Name, x: float, baseline: float, room: float, shift: float = 0
    ) -> None:
        """Shortened or shrunk to fit. It starts at x, less the share `shift` of its width."""
        if isinstance(name := self.shortened(name, room), str):
            painter.setFont(self.font)
            painter.setPen(QColor(self._theme.ink))
            painter.drawText(QPointF(x - shift * self.width(name), baseline), name)
            return
        rich = RichText(name, self.font, self._theme, self._formulas)
        factor = min(room / max(rich.size.width(), 1), 1)
        with QPainterStateGuard(painter):
            painter.translate(x, baseline)
            painter.scale(factor, factor)
            rich.draw(painter, QPointF(-shift * rich.size.width(), -rich.lines[0].ascent), self._theme.ink)


def draw_legend(painter: QPainter, picture: Picture) -> None:
    if "legend" not in picture.layers:
        return
    listed = explained(picture)
    # The first label on the plane is the name of the vertical axis.
    left = picture.label_boxes[0].right() + 8 * picture.theme.scale
    entries = [each.entry for each in listed]
    legend = Legend(picture.theme, left, picture.viewport.width, entries, picture.cache.formulas)
    if is_on_pixels(painter) and not picture.exact:
        image, boxes, entry_boxes = picture.cache.call(
            legend_image, legend, painter.device().devicePixelRatioF()
        )
        painter.drawImage(0, 0, image)
    else:
        boxes, entry_boxes = _paint(painter, legend)
    picture.legend_boxes += boxes
    picture.tips += zip(entry_boxes, (each.meaning for each in listed), strict=True)


def explained(picture: Picture) -> list[ExplainedEntry]:
    """The entries of a picture whose layers have been painted."""
    translated = picture.scene.notation.text
    classes = [
        ExplainedEntry(entry, translated(Term.CLASS.meaning), True) for entry in class_entries(picture)
    ]
    marks = [
        ExplainedEntry((mark, translated(text)), translated(meaning_of(text)), False)
        for mark, text in picture.legend
    ]
    return classes + marks


def legend_image(legend: Legend, ratio: float) -> tuple[QImage, list[QRectF], list[QRectF]]:
    """The legend seldom changes, and setting its text costs a tenth of a frame."""
    # Room for each entry to have a line to itself.
    size = QSizeF(legend.right, (len(legend.entries) + 1) * 22 * legend.theme.scale) * ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        boxes, entry_boxes = _paint(painter, legend)
    return image.copy(0, 0, image.width(), math.ceil(boxes[-1].bottom() * ratio)), boxes, entry_boxes


def _paint(painter: QPainter, legend: Legend) -> tuple[list[QRectF], list[QRectF]]:
    """Returns the box of each line, and that of each entry."""
    theme, scale = legend.theme, legend.theme.scale
    writer = NameWriter(theme, legend.formulas)
    pad, key, line = 9 * scale, 21 * scale, 22 * scale
    left = x = legend.left
    y = 6 * scale
    placed, backgrounds, entry_boxes = [], {}, []
    for mark, name in legend.entries:
        text = writer.shortened(name, 200 * scale)
        width = key + writer.width(text)
        if x > left and x + width + 3 * pad > legend.right:
            # Below the axis's name, only its numbers are in the way.
            left = x = min(left, 60 * scale)
            y += line
        placed.append((mark, text, x + pad, y + line / 2))
        entry_boxes.append(QRectF(x + pad, y, width, line))
        backgrounds[y] = QRectF(left, y, x - left + width + 2 * pad, line)
        x += width + 14 * scale
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(theme.paper, 0.86))
    for back in backgrounds.values():
        painter.drawRoundedRect(back, 5, 5)
    for mark, text, x, y in placed:
        draw_mark(painter, mark, x + 7.5 * scale, y, scale)
        writer.write(painter, text, x + key, y + writer.metrics.capHeight() / 2, legend.right)
    return list(backgrounds.values()), entry_boxes


def class_entries(picture: Picture) -> list[Entry]:
    scene, margins = picture.scene, picture.result.margins
    signs: dict[int, str] = {}
    if scene.data.is_two_class:
        low = scene.run.rule.signals[0] if scene.is_stepped else -1
        signs = {
            1 - scene.data.positive: f"y = {brief(low)}",
            scene.data.positive: f"y = {'+' * (low < 0)}1",
        }
    elif margins:
        signs = {margins.classifier.negative: "y = −1", margins.classifier.positive: "y = +1"}
    entries: list[Entry] = []
    for label, name in enumerate(scene.data.class_names):
        sign, source = (
            f" ({scene.notation.text(signs[label])})" if label in signs else "",
            dict(scene.data.class_markup).get(name),
        )
        text = markup.line(source + sign, markup.terms_of(scene)) if source else name + sign
        entries.append((class_symbol(picture.theme, label), text))
    return entries
