"""The open linked view as a figure."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QColor, QPainter

from ..appearance import appearance
from ..panels.panel import Panel
from ..theme import Theme
from ..worker.client import Worker
from .activity import Activity
from .drawing import Paint


def is_up_to_date(panel: Panel) -> bool:
    return panel.document.solver.is_current and not any(each.busy for each in panel.findChildren(Worker))


def when_up_to_date(panel: Panel, activity: Activity, then: Callable[[], object]) -> None:
    timer = QTimer(panel, interval=30)

    def stop() -> None:
        timer.stop()
        timer.deleteLater()
        activity.end(timer)

    def look() -> None:
        if not panel.isVisible():
            stop()
        elif is_up_to_date(panel):
            stop()
            then()

    timer.timeout.connect(look)
    activity.begin(timer, "Waiting for the view to be worked out…", stop)
    timer.start()


def view(panel: Panel, theme: Theme) -> Paint:
    def paint(painter: QPainter, area: QRectF) -> None:
        # For the length of this call alone, so that the window never shows it.
        usual, appearance().theme = appearance().theme, theme
        try:
            painter.setClipRect(area)
            painter.fillRect(area, QColor(theme.paper))
            panel.paint_figure(painter, area)
        finally:
            appearance().theme = usual

    return paint
