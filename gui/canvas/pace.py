"""When the plane is painted, and with which points: an edit waits a moment for its solution."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, QTimer

from core.dataset import Dataset

from .stage import Stage
from .strips import Strips

SOLVER_GRACE_MS = 70
"""How long an edit waits to be painted together with its solution."""


class Pace(QObject):
    def __init__(self, stage: Stage, is_gesturing: Callable[[], bool]) -> None:
        super().__init__(stage.widget)
        self.strips = Strips(stage.points)
        self._stage, self._document, self._widget = stage, stage.document, stage.widget
        self._is_gesturing = is_gesturing
        self._in_step = False
        """The last answer came within its grace."""
        self._is_overdue = False
        """The awaited answer has outlasted its grace."""
        self._grace = QTimer(self, interval=SOLVER_GRACE_MS, singleShot=True)
        self._grace.timeout.connect(self._stop_waiting)
        self._document.changed.connect(self._on_changed)
        self._document.solver.solved.connect(self._on_solved)

    @property
    def shown_data(self) -> Dataset:
        """While the solver keeps up, the points that it solved for: then a ring never trails its point."""
        return self._document.frame.scene.data if self._in_step else self._document.scene.data

    def _on_changed(self) -> None:
        if self._document.solver.is_current or self._is_overdue:
            self._widget.update()
            return
        if self._is_gesturing() and not self._in_step:
            # The hand must not wait for a solver that is known to be slow.
            self._widget.update()
        if not self._grace.isActive():
            self._grace.start()
            self._paint_ahead()

    def _paint_ahead(self) -> None:
        widget, ratio = self._widget, self._widget.devicePixelRatioF()
        corner = widget.mapTo(widget.window(), QPointF()) * ratio
        # At a scale of 125%, say, the plane can begin within a pixel, and an image would not line up.
        if corner == QPointF(corner.toPoint()):
            self.strips.paint_ahead(self._document.scene, ratio)

    def _on_solved(self) -> None:
        self._in_step, self._is_overdue = self._grace.isActive(), False
        self._grace.stop()
        if not self._document.solver.is_current:
            self._grace.start()
        if self._in_step:
            self._widget.update(self.strips.changed_by(self._stage.picture()) or self._widget.rect())
        else:
            self._paint_whole()

    def _stop_waiting(self) -> None:
        self._in_step, self._is_overdue = False, True
        self._paint_whole()

    def _paint_whole(self) -> None:
        self.strips.forget()
        self._widget.update()
