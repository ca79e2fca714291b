"""Icons in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from .appearance import appearance
from .paths import RESOURCES


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of resources/icons, drawn in the theme's ink unless told otherwise."""
    theme = appearance().theme
    return _icon(name, colour or theme.ink, theme.wash(theme.muted, 0.5).name())


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    result = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        pixmap = QPixmap(72, 72)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(source.replace(b"currentColor", ink.encode())).render(painter)
        result.addPixmap(pixmap, mode)
    return result
