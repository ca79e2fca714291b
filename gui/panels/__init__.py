"""The linked views. To add one, write its file and list it here."""

from .panel import PanelSpec

PANELS: list[PanelSpec] = []
