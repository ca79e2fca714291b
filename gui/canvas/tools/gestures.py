"""From a press of the mouse to its release."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QPainter

from core.arrays import Floats
from core.generators import Gaussian, sample

from ...appearance import appearance
from ...theme import faded
from ..stage import Stage
from ..strokes import pen

BRUSH_SIGMA = 16
"""In pixels."""


@dataclass(frozen=True)
class Press:
    stage: Stage
    pixel: Floats
    secondary: bool
    """The right button, or Alt with the only one."""
    extend: bool
    """Shift is held."""

    @property
    def label(self) -> int:
        document = self.stage.document
        return document.other_class if self.secondary else document.active_class


class Gesture:
    """A gesture gets either one `click`, or a `move` for each move of a drag. Then it gets `end`."""

    def __init__(self, press: Press) -> None:
        self.press, self.stage, self.document = press, press.stage, press.stage.document
        self.place = press.stage.viewport.place(press.pixel)

    def click(self) -> None:
        pass

    def move(self, pixel: Floats) -> None:
        pass

    def end(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass


class Pan(Gesture):
    def move(self, pixel: Floats) -> None:
        self.stage.pan(pixel - self.stage.viewport.pixels(self.place))


class AddOrPan(Pan):
    def click(self) -> None:
        self.stage.add_point(self.place, self.press.label)


class MovePoints(Gesture):
    """A point that is part of the selection takes the rest along."""

    def __init__(self, press: Press, row: int) -> None:
        super().__init__(press)
        X, selection = self.document.scene.data.X, self.document.selection
        self._row, self._rows = row, selection if row in selection else np.array([row])
        self._held, self._starts = X[row].copy(), X[self._rows]

    def click(self) -> None:
        others = self.document.selection if self.press.extend else np.empty(0, np.intp)
        self.document.select(np.setxor1d(others, [self._row]))

    def move(self, pixel: Floats) -> None:
        held = self.stage.settled(self._held + self.stage.viewport.place(pixel) - self.place)
        positions = held + (self._starts - self._held)
        self.stage.points.lift(self._rows)
        self.document.hover(self._row)
        text = "Move the point" if len(self._rows) == 1 else "Move the points"
        self.document.drag(text, lambda scene: scene.with_data(scene.data.moved(self._rows, positions)))

    def end(self) -> None:
        self.stage.points.lift(None)


class Marquee(Gesture):
    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._kept = self.document.selection if press.extend else np.empty(0, np.intp)
        self._pixel = press.pixel

    def click(self) -> None:
        self.document.select(self._kept)

    def move(self, pixel: Floats) -> None:
        self._pixel = pixel
        inside = self.stage.viewport.rows_within(self.document.scene.data.X, self.press.pixel, pixel)
        self.document.select(np.union1d(self._kept, inside) if len(self._kept) else inside)
        self.stage.widget.update()

    def paint(self, painter: QPainter) -> None:
        accent = appearance().theme.accent
        painter.setPen(pen(accent, 1))
        painter.setBrush(faded(accent, 0.08))
        painter.drawRect(QRectF(QPointF(*self.press.pixel), QPointF(*self._pixel)).normalized())


class Spray(Gesture):
    """Points keep coming while the button is down, and faster while the pointer moves."""

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._pixel = self._sprayed_at = press.pixel
        self._timer = QTimer(interval=70)
        self._timer.timeout.connect(self._spray)
        self._timer.start()
        self._spray(3)

    def move(self, pixel: Floats) -> None:
        self._pixel = pixel
        if np.hypot(*(pixel - self._sprayed_at)) > BRUSH_SIGMA / 2:
            self._spray()

    def end(self) -> None:
        self._timer.stop()
        self._timer.timeout.disconnect(self._spray)

    def _spray(self, count: int = 1) -> None:
        self._sprayed_at = self._pixel
        viewport, label = self.stage.viewport, self.press.label
        nozzle = Gaussian(1, label, (0, 0), count=count, seed=len(self.document.scene.data))
        X = self.stage.settled(viewport.place(self._pixel + BRUSH_SIGMA * sample(nozzle)[0]))
        self.document.drag("Spray points", lambda scene: scene.with_data(scene.data.added(X, label)))


class DrawGaussian(Gesture):
    """The press is the mean, and the pointer is two standard deviations from it."""

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._id = self.document.scene.next_generator_id

    def click(self) -> None:
        self._draw(80)

    def move(self, pixel: Floats) -> None:
        self._draw(float(np.hypot(*(pixel - self.press.pixel))))

    def _draw(self, radius: float) -> None:
        x1, x2 = self.stage.settled(self.place).tolist()
        axes = np.diag(self.stage.viewport.unit * radius / 2)
        self.document.drag(
            "Add a Gaussian",
            lambda scene: scene.with_generator(
                Gaussian(self._id, self.press.label, (x1, x2), seed=self._id).with_axes(axes).rounded()
            ),
        )
        self.document.activate_generator(self._id)
