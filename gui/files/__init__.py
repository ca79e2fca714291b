"""Opening, saving, recovering and exporting."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..window import Window


class Files:
    def open(self, path: Path) -> None:
        pass

    def start(self, path: Path | None) -> None:
        pass


def install(window: "Window") -> Files:
    return Files()
