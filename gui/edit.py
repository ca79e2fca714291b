"""One step on the undo stack. It keeps the points that changed, never a copy of all of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtGui import QUndoCommand

from core.files.scenes import Contents
from core.patch import Patch, difference


@dataclass(frozen=True)
class State:
    contents: Contents
    revision: object
    """States that differ by no work of the user's share one."""


class Edit(QUndoCommand):
    """An edit that has already been made."""

    def __init__(
        self,
        text: str,
        before: State,
        after: State,
        read: Callable[[], State],
        write: Callable[[State], None],
    ) -> None:
        super().__init__(text)
        old, new = before.contents.scene, after.contents.scene
        self._read, self._write = read, write
        self._patch: Patch = difference(new.data, old.data)
        self._other = _without_points(before)
        self._moves_view = old.view != new.view
        self._is_new = True

    def redo(self) -> None:
        if not self._is_new:
            self.undo()
        self._is_new = False

    def undo(self) -> None:
        """Swap sides. What is left behind includes any steps played since, so redo returns to them."""
        now, other = self._read(), self._other
        scene = now.contents.scene
        view = other.contents.scene.view if self._moves_view else scene.view
        scene = replace(other.contents.scene, data=self._patch.apply(scene.data), view=view)
        self._patch, self._other = self._patch.inverse(), _without_points(now)
        self._write(State(replace(other.contents, scene=scene), other.revision))


def _without_points(state: State) -> State:
    scene = state.contents.scene
    shell = replace(scene, data=scene.data.without_points())
    return State(replace(state.contents, scene=shell), state.revision)
