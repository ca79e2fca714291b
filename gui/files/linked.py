"""A linked view as a figure."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QEventLoop, QTimer

from core.progress import report
from core.result import Result
from core.scene import METHOD_NAMES, Scene

from ..document import Document
from ..panels.panel import Panel, PanelSpec
from ..theme import Theme
from .activity import Activity
from .drawing import Paint, encoded, painted, start_qt, theme_of
from .style import Style

LOOK_MS = 30
_COMPRESSOR = ThreadPoolExecutor(1)


def view(panel: Panel, theme: Theme) -> Paint:
    return partial(panel.paint_figure, theme=theme)


def draw_open_view(panel: Panel, style: Style, activity: Activity, then: Callable[[bytes], object]) -> None:
    """As soon as its numbers are true of the scene. Closing the view gives this up."""
    timer = QTimer(panel, interval=LOOK_MS)
    content: Future[bytes] | None = None

    def stop() -> None:
        timer.stop()
        timer.deleteLater()
        activity.end(timer)

    def look() -> None:
        nonlocal content
        if content:
            if content.done():
                stop()
                then(content.result())
        elif not panel.isVisible():
            stop()
            panel.document.complain("The view was closed before it was worked out, so it was not exported.")
        elif panel.is_settled:
            # Only this thread may paint the view, but Qt lets go of the interpreter while it compresses.
            content = _COMPRESSOR.submit(painted(view(panel, theme_of(style)), style))

    timer.timeout.connect(look)
    activity.begin(timer, "Drawing the view…", stop)
    timer.start()


def draw_view(scene: Scene, spec: PanelSpec, style: Style) -> tuple[bytes, Result]:
    """For a process with no window, which can afford to wait."""
    if scene.method not in spec.methods:
        raise ValueError(f"{METHOD_NAMES[scene.method]} has no view “{spec.key}”.")
    start_qt()
    document = Document(scene)
    wait_until(lambda: document.solver.is_current)
    panel = spec.make(document)
    try:
        panel.refresh()
        wait_until(lambda: panel.is_settled)
        return encoded(view(panel, theme_of(style)), style), document.frame.result
    finally:
        panel.rest()
        document.solver.close()


def wait_until(condition: Callable[[], bool], fraction: float | None = None) -> None:
    """For a process with no window. `fraction` is the progress to report meanwhile."""
    while not condition():
        report(fraction)
        loop = QEventLoop()
        QTimer.singleShot(LOOK_MS, loop.quit)
        loop.exec()
