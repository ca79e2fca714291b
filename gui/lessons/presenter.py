"""Presentation mode: the window fills the screen, and its type and lines grow to suit it."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent

from ..appearance import appearance
from ..guard import guarded

if TYPE_CHECKING:
    from ..window import Window
    from .spotlight import Spotlight

SCALE_AT_720P = 1.3
DRAWER_SHARE = 0.485


def scale_for(screen: QSize) -> float:
    """In proportion to the screen, so that a slide is laid out alike on any projector."""
    return max(round(SCALE_AT_720P * min(screen.width() / 1280, screen.height() / 720), 2), 1.0)


@guarded
class Presenter(QObject):
    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.is_presenting = False
        self.has_spotlight = False
        self._state_before = Qt.WindowState.WindowNoState
        self._split_before = QByteArray()
        window.installEventFilter(self)
        # Before the window saves its layout, which should be the everyday one.
        window.closed.connect(self.leave)

    @cached_property
    def spotlight(self) -> "Spotlight":
        from .spotlight import Spotlight

        return Spotlight(self._window)

    def toggle(self) -> None:
        if self.is_presenting:
            self.leave()
        else:
            self.enter()

    def enter(self) -> None:
        window = self._window
        self._state_before, self._split_before = window.windowState(), window.splitter.saveState()
        self._dress(True)
        window.setWindowState(self._state_before | Qt.WindowState.WindowFullScreen)
        self._suit_the_screen()

    def leave(self) -> None:
        if self.is_presenting:
            self._dress(False)
            appearance().set_scale(1.0)
            self._window.setWindowState(self._state_before)
            self._window.splitter.restoreState(self._split_before)
            if self.has_spotlight:
                self.toggle_spotlight()

    def toggle_spotlight(self) -> None:
        self.has_spotlight = not self.has_spotlight
        self.spotlight.setVisible(self.has_spotlight)
        self._window.commands.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Esc arrives here only if it meant nothing to the control in focus, such as giving up a drag.
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Escape and self.has_spotlight:
                self.toggle_spotlight()
            elif event.key() == Qt.Key.Key_Escape:
                self.leave()
            elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.is_presenting:
                # A number has been entered, and the next key is meant for the slide.
                self._window.plane.setFocus()
        elif event.type() == QEvent.Type.Resize and self.is_presenting:
            self._suit_the_screen()
        return False

    def _dress(self, presenting: bool) -> None:
        self.is_presenting = presenting
        self._window.menuBar().setVisible(not presenting)
        self._window.toolbar.setVisible(not presenting)
        self._window.plane.setFocus()
        self.changed.emit()

    def _suit_the_screen(self) -> None:
        screen = self._window.screen().size()
        if (scale := scale_for(screen)) != appearance().theme.scale:
            appearance().set_scale(scale)
        drawer = round(DRAWER_SHARE * screen.height())
        self._window.splitter.setSizes([screen.height() - drawer, drawer])
