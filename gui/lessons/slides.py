"""Going from slide to slide. Each move is an undo step, so nothing improvised is lost, but it is no work."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget

from core import lesson_edits
from core.files.scenes import Contents

if TYPE_CHECKING:
    from ..window import Window


class Slides:
    def __init__(self, window: "Window") -> None:
        self._window, self._document = window, window.document
        self._after_leaving_work: Contents | None = None

    @property
    def left_work_behind(self) -> bool:
        """Whether the last thing to happen was a move away from a scene that no slide holds."""
        return self._after_leaving_work is self._document.contents

    def can_turn(self, step: int) -> bool:
        return lesson_edits.neighbour(self._document.contents, step) is not None

    def turn(self, step: int) -> None:
        if (index := lesson_edits.neighbour(self._document.contents, step)) is not None:
            self.go_to(index)
            self._window.plane.setFocus()

    def restore(self) -> None:
        self.turn(0)

    def go_to(self, index: int) -> None:
        self._put_down()
        before = self._document.contents
        after = lesson_edits.at_slide(before, index)
        self._after_leaving_work = after if before.slide is None or lesson_edits.has_strayed(before) else None
        text = "Restore the slide" if index == before.slide else f"Go to slide {index + 1}"
        self._document.edit_contents(text, after, is_work=False)
        if after.scene.generators:
            self._document.activate_generator(after.scene.generators[0].id)

    def add(self) -> None:
        self._put_down()
        self._document.edit_contents("Add a slide", lesson_edits.with_new_slide(self._document.contents))

    def update(self) -> None:
        self._put_down()
        self.change("Update the slide", scene=self._document.scene)

    def change(self, text: str, **changes: object) -> None:
        contents = lesson_edits.with_slide_changed(self._document.contents, **changes)
        self._document.edit_contents(text, contents)

    def move_to(self, index: int) -> None:
        contents = lesson_edits.with_slide_moved(self._document.contents, index)
        self._document.edit_contents("Move the slide", contents)

    def move(self, step: int) -> None:
        if (index := lesson_edits.neighbour(self._document.contents, step)) is not None:
            self.move_to(index)

    def delete(self) -> None:
        self._put_down()
        self._document.edit_contents("Delete the slide", lesson_edits.without_slide(self._document.contents))

    def _put_down(self) -> None:
        """Whatever is in hand belongs to this scene: a run, a half-typed number, the chosen points."""
        self._window.player.pause()
        # The editor's list keeps the focus, so that the arrow keys go on through it.
        if (field := self._window.focusWidget()) and not isinstance(field, QListWidget):
            self._window.plane.setFocus()
        self._window.plane.keys.cursor = None
        self._document.select([])
        self._document.hover(None)
