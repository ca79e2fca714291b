"""Keeps a result in step with the scene, and knows when it has fallen behind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from core.result import Result
from core.scene import Scene

from .worker.client import Worker
from .worker.serve import analyse_next
from .worker.wire import Failure

NOTICEABLE_LAG_MS = 200


@dataclass(frozen=True)
class Frame:
    """A result and the scene that it is true of. Its view may be out of date."""

    scene: Scene
    result: Result


class Solver(QObject):
    solved = Signal()
    lag_changed = Signal()

    def __init__(self, parent: QObject, process: QProcess | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self, process)
        self.job: Callable[[Scene], Result] = analyse_next
        self.frame = Frame(Scene(), Result("needs_data", ""))
        self.lagging = False
        self._wanted = self.frame.scene
        self._lag = QTimer(self, interval=NOTICEABLE_LAG_MS, singleShot=True)
        self._lag.timeout.connect(self._fall_behind)

    @property
    def is_current(self) -> bool:
        return self.frame.scene is self._wanted

    def follow(self, scene: Scene) -> None:
        if not _same_problem(scene, self._wanted):
            self._solve(scene)

    def retry(self) -> None:
        self._solve(replace(self._wanted))

    def close(self) -> None:
        self._lag.stop()
        self.worker.close()

    def _solve(self, scene: Scene) -> None:
        self._wanted = scene
        if not (self._lag.isActive() or self.lagging):
            self._lag.start()
        self.worker.submit(
            self.job, scene, done=partial(self._show, scene), failed=partial(self._fail, scene)
        )

    def _show(self, scene: Scene, result: Result) -> None:
        self.frame = Frame(scene, result)
        if self.is_current:
            self._lag.stop()
            self._set_lagging(False)
        elif not self.lagging:
            self._lag.start()
        self.solved.emit()

    def _fail(self, scene: Scene, failure: Failure) -> None:
        self._show(scene, Result("failed", f"{failure.message} Your points are safe.", remedy="retry"))

    def _fall_behind(self) -> None:
        self._set_lagging(True)

    def _set_lagging(self, lagging: bool) -> None:
        if lagging != self.lagging:
            self.lagging = lagging
            self.lag_changed.emit()


def _same_problem(a: Scene, b: Scene) -> bool:
    return a.view.layers == b.view.layers and a.replaced_since(b) <= {"view"}
