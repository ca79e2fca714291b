"""What the drawer asks of a linked view."""

from dataclasses import dataclass
from importlib import import_module

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from core.scene import Method

from ..document import Document


class Panel(QWidget):
    """The drawer calls these only while the view is in sight, so a hidden view costs nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document

    def refresh(self) -> None:
        """Show `document.frame`, in the current theme."""

    def point(self) -> None:
        """Show `document.hovered` and `document.selection`."""

    def rest(self) -> None:
        """The view has been hidden, or the window is closing: stop any work."""

    def paint_figure(self, painter: QPainter, area: QRectF) -> None:
        """Paint the view for export, without its controls."""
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
