"""Opening, saving, recovering and exporting."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from core.files.scenes import Contents

if TYPE_CHECKING:
    from ..window import Window


class Files:
    def __init__(self, window: "Window") -> None:
        self.window, self.document = window, window.document

    def open(self, path: Path) -> None:
        pass

    def start(self, path: Path | None) -> None:
        pass

    def open_contents(self, contents: Contents, then: Callable[[], object] = lambda: None) -> None:
        """As an untitled document, once any unsaved work is settled. `then` runs only if it was opened."""
        self.document.load(contents)
        then()

    def ask_export_path(self, title: str, suffix: str, then: Callable[[Path], object]) -> None:
        """`suffix` is such as ".pdf". `then` runs only if a path is chosen."""
        from .asking import ask_path_to_write

        ask_path_to_write(self.window, title, "Untitled", suffix, then)


def install(window: "Window") -> Files:
    return Files(window)
