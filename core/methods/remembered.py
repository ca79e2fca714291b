"""A second solution beside the scene's own, which keeps its own warm start."""

from collections.abc import Callable

from ..result import Result
from ..scene import Scene

Solver = Callable[[Scene, Result | None], Result]


class Remembered:
    """Solves again only when the scene differs from the last, and then starts from the last result."""

    def __init__(self, solve: Solver) -> None:
        self._solve = solve
        self._last: tuple[Scene, Result] | None = None

    def __call__(self, scene: Scene) -> Result:
        known, result = self._last or (None, None)
        if result is None or known != scene:
            result = self._solve(scene, result)
        self._last = (scene, result)
        return result
