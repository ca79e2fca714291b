"""The history of a run, up to the furthest step that it has reached."""

from PySide6.QtCore import QObject

from core.scene import Scene
from core.stepped import History
from core.studies.weights import history

from ..solver import Frame
from .study import Study


class Timeline(Study[History]):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, history, pause_ms=50)
        self.furthest = 0
        self._run_of = Scene()

    def follow(self, frame: Frame) -> None:
        """Going back keeps the later steps in sight. A change at an earlier step begins another future."""
        scene, state = frame.scene, frame.result.run
        if not state:
            return
        old, new = self._run_of.run, scene.run
        is_same = (
            self._run_of.data is scene.data
            and old.log is new.log
            and (old.start, old.rules[0]) == (new.start, new.rules[0])
        )
        reached = max([state.step, *(change.step for change in new.log)])
        if not is_same or reached > self.furthest:
            self._run_of, self.furthest = scene, reached
        self.ask(self._run_of, self.furthest)
