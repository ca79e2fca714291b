"""What the drawer asks of a linked view."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from core.scene import Method

from ..document import Document
from ..theme import Theme
from .study import Study


class Panel(QWidget):
    """The drawer calls these only while the view is in sight, so a hidden view costs nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.studies: list[Study[Any]] = []

    @property
    def is_settled(self) -> bool:
        """Whether what it shows is true of the scene, with no work under way in the background."""
        return self.document.solver.is_current and all(study.is_settled for study in self.studies)

    @property
    def is_stale(self) -> bool:
        """Whether it has been behind for long enough to notice, and so has to say so."""
        return self.document.solver.lagging or any(study.is_stale for study in self.studies)

    def refresh(self) -> None:
        """Show `document.frame`, in the current theme."""

    def follow(self) -> None:
        """`document.scene` has changed, and its result is yet to come."""

    def point(self) -> None:
        """Show `document.hovered` and `document.selection`."""

    def rest(self) -> None:
        """The view has been hidden, or the window is closing: stop any work."""
        for study in self.studies:
            study.rest()

    def paint_figure(self, painter: QPainter, area: QRectF, theme: Theme | None = None) -> None:
        """Paint the view for export, without its controls, in the window's theme unless given another."""
        raise NotImplementedError


@dataclass(frozen=True)
class PanelSpec:
    key: str
    """What a scene's view calls it."""
    title: str
    tip: str
    methods: tuple[Method, ...]
    home: str
    """'module:Class' within this package. It is imported when the view is first opened."""

    def make(self, document: Document) -> Panel:
        module, name = self.home.split(":")
        panel: Panel = getattr(import_module(f".{module}", __package__), name)(document)
        return panel
