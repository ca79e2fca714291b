"""The history of a run, up to the furthest step that it has reached."""

from core.scene import Scene
from core.stepped import History
from core.studies.weights import history

from ..solver import Frame
from .panel import Panel
from .study import Study, is_quick

SHORT_RUN = 100


class Timeline(Study[History]):
    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, history, pause_ms=50)
        self._solver = parent.document.solver
        self.furthest = 0
        self._run_of = Scene()

    def follow(self, frame: Frame) -> None:
        """Going back keeps the later steps in sight. A change at an earlier step begins another future."""
        scene, state = frame.scene, frame.result.run
        is_new = self.worker.process_id is None
        # A view that opens with a slide waits for that slide's own frame.
        if not state or (is_new and not self._solver.is_current):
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
        # A view that has just opened shows a short run at once, while its worker starts.
        at_once = is_new and self.furthest <= SHORT_RUN and is_quick(scene)
        self.ask(self._run_of, self.furthest, at_once=at_once)
        if at_once:
            self.worker.submit(history, scene, 0, done=lambda _: None, failed=lambda _: None)
