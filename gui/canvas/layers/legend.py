"""The legend: the classes, then whatever marks the other layers used."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from core.text import brief

from ...theme import faded
from ..picture import Picture
from ..symbols import Symbol, class_symbol, draw_symbol


def draw_legend(painter: QPainter, picture: Picture) -> None:
    if "legend" not in picture.layers:
        return
    theme, scale = picture.theme, picture.theme.scale
    painter.setFont(theme.font(12))
    metrics = QFontMetricsF(painter.font())
    pad, key, line = 9 * scale, 21 * scale, 22 * scale
    # The first label on the plane is the name of the upright axis.
    left = x = picture.tags[0].right() + 8 * scale
    y = 6 * scale
    placed, backs = [], {}
    for mark, text in [*_classes(picture, metrics), *picture.legend]:
        width = key + metrics.horizontalAdvance(text)
        if x > left and x + width + 3 * pad > picture.viewport.width:
            # Below that name, only the axis's numbers are in the way.
            left = x = min(left, 60 * scale)
            y += line
        placed.append((mark, text, x + pad, y + line / 2))
        backs[y] = QRectF(left, y, x - left + width + 2 * pad, line)
        x += width + 14 * scale
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(theme.paper, 0.86))
    for back in backs.values():
        painter.drawRoundedRect(back, 5, 5)
    for mark, text, x, y in placed:
        if isinstance(mark, Symbol):
            draw_symbol(painter, mark, x + 7.5 * scale, y)
        else:
            painter.setPen(mark)
            painter.drawLine(QLineF(x - scale, y, x + 17 * scale, y))
        painter.setPen(QColor(theme.ink))
        painter.drawText(QPointF(x + key, y + metrics.capHeight() / 2), text)


def _classes(picture: Picture, metrics: QFontMetricsF) -> list[tuple[Symbol | QPen, str]]:
    scene, margins = picture.scene, picture.result.margins
    signs: dict[int, str] = {}
    if scene.data.is_two_class:
        low = scene.run.rule.signals[0] if scene.is_stepped else -1
        name = "t" if scene.is_stepped else "y"
        signs = {
            1 - scene.data.positive: f"{name} = {brief(low)}",
            scene.data.positive: f"{name} = {'+' * (low < 0)}1",
        }
    elif margins:
        signs = {margins.divider.negative: "y = −1", margins.divider.positive: "y = +1"}
    entries: list[tuple[Symbol | QPen, str]] = []
    for label, name in enumerate(scene.data.class_names):
        short = metrics.elidedText(name, Qt.TextElideMode.ElideRight, 170 * picture.theme.scale)
        entries.append(
            (class_symbol(picture.theme, label), f"{short} ({signs[label]})" if label in signs else short)
        )
    return entries
