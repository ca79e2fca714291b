"""A drag repaints only a strip where it can. The screen must still show what a whole repaint would."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QImage

from core import Dataset, Scene
from core.classifiers import Line
from gui.appearance import appearance
from gui.canvas.layers.margins import CROWD
from gui.controls.pins import pin


def overlapping(n, classes=2):
    rng = np.random.default_rng(n)
    y = np.arange(n) % classes
    centres = np.array([[-1, -0.7], [1, 0.7], [-1.5, 2.5]])
    return Scene(Dataset.of(centres[y] + rng.standard_normal((n, 2)), y)).fitted()


def stretched(scene):
    return scene.with_data(replace(scene.data, X=scene.data.X * [1, 300])).fitted()


OWN_LINE = replace(overlapping(60), own_line=Line((1.0, 0.8), 0.1)).with_method("own_line")
SCENES = {
    "few": overlapping(24),
    "a crowd of violators": overlapping(110),
    "slack in lanes": overlapping(1500),
    "density": overlapping(6000),
    "L2": overlapping(60).with_svm(margin="l2"),
    "unequal axes": stretched(overlapping(60)),
    "one pair of three": overlapping(60, 3).with_svm(pair=(0, 1)),
    "own line": OWN_LINE,
    "a pin that follows": pin(overlapping(60).with_method("fisher")).with_method("svm"),
    "rings sized by α": overlapping(60).showing("alpha"),
}
OFTEN_STILL = ("few", "a crowd of violators", "slack in lanes", "density", "unequal axes", "own line")


class Painted(QObject):
    """The height of each area that was painted."""

    def __init__(self, widget):
        super().__init__(widget)
        self.heights = []
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.heights.append(event.rect().height())
        return False


def on_screen(user):
    image = user.window.screen().grabWindow(user.window.winId()).toImage()
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(np.int16)


def assert_whole(user):
    user.settle()
    shown = on_screen(user)
    user.plane.repaint()
    # Qt shades the edge of a line a little differently where a clip cuts it.
    assert np.abs(shown - on_screen(user)).max() <= 12


def wander(user, row, rng):
    """Small moves and a few leaps, some to the very edge. Returns how many frames were strips."""
    painted, top = Painted(user.plane), user.plane.mapTo(user.window, QPoint()).y()
    pixel = user.at(user.scene.data.X[row])
    user.press(pixel)
    for move in range(16):
        pixel += QPoint(*rng.integers(-25, 26, 2).tolist())
        if move % 4 == 3:
            pixel.setY(top + int(user.plane.height() * (0.0, 0.5, 1.0, 0.4)[move // 4]))
        pixel.setY(min(pixel.y(), user.window.height() - 1))
        user.move(pixel)
        assert_whole(user)
    user.release(pixel)
    return sum(height < user.plane.height() for height in painted.heights)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However busy the machine is, each move waits for its solution."""
    monkeypatch.setattr("gui.canvas.pace.SOLVER_GRACE_MS", 60_000)
    monkeypatch.setattr("gui.solver.NOTICEABLE_LAG_MS", 60_000)


def test_the_screen_is_whole_after_every_move(user):
    rng = np.random.default_rng(1)
    for name, scene in SCENES.items():
        user.begin_with(scene)
        margins = user.result.margins
        strips = wander(user, margins.rows[np.argmax(margins.slack)], rng)
        assert strips or name not in OFTEN_STILL, name


def test_the_screen_is_whole_when_a_selection_is_dragged_on_a_slide(user):
    appearance().set_scale(1.6)
    user.begin_with(OWN_LINE)
    user.document.select([0, 1])
    assert wander(user, 0, np.random.default_rng(2))


def test_the_screen_is_whole_when_one_violator_less_changes_every_ring(user):
    count = CROWD + 1
    X = np.column_stack([np.resize([-0.5, 0.5], count), np.linspace(-4, 4, count)])
    user.begin_with(Scene(Dataset.of(X, X[:, 0] > 0), method="own_line", own_line=Line((1.0, 0.0), 0.0)))
    user.press(X[0])
    for x in (-0.8, -0.9, -2.0):
        user.move((x, -4))
        assert_whole(user)
    assert len(user.result.margins.rows) == CROWD
