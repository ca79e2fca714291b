"""Scene in, result out. The window, the command line and export all come through here."""

from collections.abc import Callable
from dataclasses import replace

from .methods import stepped, svm
from .result import Result
from .scene import Method, Scene

METHODS: dict[Method, Callable[[Scene, Result | None], Result]] = {
    "svm": svm.solve,
    "widrow_hoff": stepped.solve,
    "perceptron": stepped.solve,
}


def analyse(scene: Scene, previous: Result | None = None) -> Result:
    """`previous` is any earlier result. It makes the answer quicker, never different."""
    present = [name for name, count in zip(scene.data.class_names, scene.data.counts, strict=True) if count]
    if not present:
        return Result("needs_data", "There are no points yet. Click on the plane to add some.")
    if len(present) == 1:
        return Result("needs_data", f"Every point is of class {present[0]}. Add one of another class.")
    return replace(METHODS[scene.method](scene, previous))
