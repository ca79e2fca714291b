"""The dual as geometry, on the plane."""

from PySide6.QtGui import QPainter

from ..picture import Picture


def draw_hulls(painter: QPainter, picture: Picture) -> None:
    pass
