"""The KKT conditions: which points are not where their α says they should be.

α = 0: on or outside the margin.   0 < α < upper, "free": on it.   α = upper: on or inside it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from .problem import EPSILON, Problem

LARGEST_VIOLATION = 3e-7
"""More than this never passes for rounding. The margins are at f = ±1."""


@dataclass(frozen=True, eq=False)
class Standing:
    """How β stands against the KKT conditions, with the best b."""

    free: Indices
    residual: Floats
    """(n,) y − f(x) − ridge·β, which is 0 on the margin."""
    violation: Floats
    """(n,) how far each point is from meeting its condition. Negative if it has room to spare."""
    b: float
    leeway: float
    """How far b may move either way and still be optimal."""
    worst: float
    tolerance: float
    """A violation up to this size is rounding."""

    def count_violators(self) -> int:
        return int(np.count_nonzero(self.violation > self.tolerance))


def check(problem: Problem, beta: Floats, g: Floats, rounding: float) -> Standing:
    """`g` is f − b at every point, and `rounding` is about how wrong it may be."""
    y, side = problem.y, _sides(problem, beta)
    free = (side == 0).nonzero()[0]
    direction = side * problem.signs
    # b = level + offset. Keeping the label ±1 apart saves the digits of g when w is tiny.
    level = y[free[0]] if len(free) else y.compress(direction > 0).max()
    residual = y - level
    residual -= g
    if problem.ridge:
        residual -= problem.ridge * beta
        rounding += EPSILON
    leeway, on_margin = 0.0, residual.take(free)
    if len(free):
        offset = on_margin.sum() / len(free)
    else:
        least = residual.compress(direction > 0).max()
        most = residual.compress(direction < 0).min()
        offset = (least + most) / 2
        if most - least > 1000 * rounding:
            leeway = float(most - least) / 2
    residual -= offset
    on_margin -= offset
    violation = direction * residual
    violation[free] = np.abs(on_margin, out=on_margin)
    # The polish put the free points on their margins, so their violations measure its own rounding.
    measured = min(2 * on_margin.max(initial=0), 5000 * rounding)
    # An α that is lost in the rounding of Σα is set to 0, and with it the slack that it stood for.
    lost = problem.ridge * problem.noise(beta) if problem.ridge else 0.0
    tolerance = min(max(200 * rounding, measured, 2 * lost), LARGEST_VIOLATION)
    return Standing(free, residual, violation, float(level + offset), leeway, violation.max(), tolerance)


def estimate(problem: Problem, beta: Floats, f: Floats) -> Standing:
    """How β would stand if f were right: good enough to choose a working set by. It uses `f` up."""
    side = _sides(problem, beta)
    free = (side == 0).nonzero()[0]
    if not len(free):
        return check(problem, beta, f, 1e-9)
    residual = np.subtract(problem.y, f, out=f)
    if problem.ridge:
        residual -= problem.ridge * beta
    violation = side * problem.signs * residual
    violation[free] = np.abs(residual.take(free))
    return Standing(free, residual, violation, 0.0, 0.0, violation.max(), 1e-6)


def _sides(problem: Problem, beta: Floats) -> NDArray[np.int8]:
    """+1 where α can only rise, −1 where it can only fall, and 0 where it is free."""
    side: NDArray[np.int8] = (beta == 0).view(np.int8)
    if problem.margin == "l1":
        side -= (beta == problem.C) | (beta == -problem.C)
    return side
