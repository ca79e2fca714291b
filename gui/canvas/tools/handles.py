"""Grips on the plane: those of each Gaussian's ellipse, and those of the user's own line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.classifiers import Line
from core.generators import Gaussian
from core.geometry import feet
from core.methods import own_line
from core.scene import Scene

from ..stage import Stage
from .gestures import Gesture, Press

REACH = 10


@dataclass(frozen=True)
class Handle:
    place: Floats
    action: str
    """What a drag does: the name of its undo step."""
    moved: Callable[[Floats, Scene], Scene]
    caption: str = ""
    generator: int | None = None


class DragHandle(Gesture):
    def __init__(self, press: Press, handle: Handle) -> None:
        super().__init__(press)
        self._handle = handle
        if handle.generator:
            self.document.activate_generator(handle.generator)

    def move(self, pixel: Floats) -> None:
        place = self.stage.settled(self._handle.place + self.stage.viewport.place(pixel) - self.place)
        self.document.drag(self._handle.action, partial(self._handle.moved, place))


def handles(stage: Stage) -> list[Handle]:
    scene, found = stage.document.scene, []
    if line := _own_line(stage):
        bounds = stage.viewport.bounds
        for name, place in own_line.handles(line, bounds).items():
            moved = partial(_move_line, stage, line, name)
            found.append(Handle(np.array(place), f"{name.capitalize()} your line", moved, name))
    if "ellipses" in stage.layers:
        for each in scene.generators:
            if isinstance(each, Gaussian):
                found += _gaussian_handles(each)
    return found


def handle_at(stage: Stage, pixel: Floats) -> Handle | None:
    found = handles(stage)
    places = np.array([handle.place for handle in found]).reshape(-1, 2)
    index = stage.viewport.nearest(places, pixel, REACH)
    return None if index is None else found[index]


def line_at(stage: Stage, pixel: Floats) -> Handle | None:
    """The user's line can be moved from anywhere along it."""
    if (line := _own_line(stage)) and line.norm:
        place = stage.viewport.place([pixel])
        foot = feet(line, place)
        if stage.viewport.nearest(foot, pixel, REACH / 2) is not None:
            return Handle(foot[0], "Move your line", partial(_move_line, stage, line, "move"))
    return None


def _own_line(stage: Stage) -> Line | None:
    scene, frame = stage.document.scene, stage.document.frame
    if scene.method == frame.scene.method == "own_line" and frame.result.line and "boundary" in stage.layers:
        return scene.own_line or frame.result.line
    return None


def _move_line(stage: Stage, line: Line, name: own_line.Handle, place: Floats, scene: Scene) -> Scene:
    return replace(scene, own_line=own_line.dragged(line, name, stage.viewport.bounds, place))


def _gaussian_handles(gaussian: Gaussian) -> list[Handle]:
    mean = np.array(gaussian.mean)

    def move(place: Floats, scene: Scene) -> Scene:
        return scene.with_generator(replace(gaussian, mean=(float(place[0]), float(place[1]))))

    def shape(index: int, place: Floats, scene: Scene) -> Scene:
        return scene.with_generator(gaussian.with_axis(index, (place - mean) / 2).rounded())

    rim = [
        Handle(mean + side * 2 * axis, "Shape the Gaussian", partial(shape, index), generator=gaussian.id)
        for index, axis in enumerate(gaussian.axes())
        for side in (1, -1)
    ]
    return [Handle(mean, "Move the Gaussian", move, generator=gaussian.id), *([] if gaussian.flaw else rim)]
