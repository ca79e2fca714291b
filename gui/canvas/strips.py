"""While a drag leaves the line where it was, only a strip of the plane is painted anew.

The strip is painted off the screen while the solver works, and is shown if the solver bears it out.
"""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter

from core.scene import Scene

from .damage import are_alike, damage
from .figure import paint_layers
from .picture import Picture
from .point_cache import PointCache


@dataclass(frozen=True)
class _Guess:
    """The new points under the old solution."""

    picture: Picture
    strip: QRect


class Strips:
    def __init__(self, points: PointCache) -> None:
        self._points = points
        self._image = QImage()
        self._last: Picture | None = None
        self._held_still = False
        """At some move of this drag. Where the line never holds still, a guess only costs time."""
        self._guess: _Guess | None = None

    def forget(self) -> None:
        self._last, self._held_still, self._guess = None, False, None

    def paint_ahead(self, scene: Scene, ratio: float) -> None:
        """`scene` is the one that the solver will answer next."""
        self._guess = None
        if not (self._last and self._held_still):
            return
        picture = replace(self._last, scene=scene, legend=[], tags=[])
        if strip := damage(self._last, picture, self._points.lifted_in(scene.data)):
            self._points.prepare(scene.data, picture, ratio)
            if self._image.size() != self._points.size:
                self._image = QImage(self._points.size, QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(ratio)
            with QPainter(self._image) as painter:
                # With a pixel to spare, for screens whose pixels do not meet the strip's edges.
                painter.setClipRect(strip.adjusted(0, -1, 1, 1))
                paint_layers(painter, picture, lambda: self._points.paint(painter, picture))
            self._guess = _Guess(picture, strip)

    def changed_by(self, picture: Picture) -> QRect | None:
        """The part of the plane that a newly solved picture changes, or None for all of it."""
        moved = self._points.lifted_in(picture.scene.data)
        if self._guess and self._is_borne_out(self._guess, picture):
            strip: QRect | None = self._guess.strip
        else:
            self._guess = None
            strip = damage(self._last, picture, moved) if self._last and len(moved) else None
        self._last = picture if len(moved) else None
        self._held_still |= strip is not None
        return strip

    def show(self, painter: QPainter, picture: Picture, area: QRect) -> bool:
        """Paint that area of the picture's layers, if it is ready. Returns whether it was."""
        guess = self._guess
        if not (guess and guess.strip.contains(area) and self._is_borne_out(guess, picture)):
            return False
        painter.drawImage(QPoint(), self._image)
        return True

    @staticmethod
    def _is_borne_out(guess: _Guess, picture: Picture) -> bool:
        return guess.picture.scene is picture.scene and are_alike(guess.picture, picture)
