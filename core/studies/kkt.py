"""Each point's multiplier, slack and Karush-Kuhn-Tucker case."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..methods.own_line import ON_MARGIN
from ..result import Result
from ..scene import Scene
from ..svm import Margin
from .pair import Unavailable, solved_pair


class Case(IntEnum):
    """In order from the safest point to the worst, so that a table can sort by it."""

    OTHER_CLASS = 0
    BEYOND = 1
    TOUCHING = 2
    FREE = 3
    BOUND_ON_MARGIN = 4
    INSIDE = 5
    ON_BOUNDARY = 6
    WRONG = 7


@dataclass(frozen=True, eq=False)
class KktTable:
    """Each array has an entry for every point of the scene. Outside the chosen pair they are all 0."""

    y: Floats
    alpha: Floats
    margins: Floats
    """y·f(x)"""
    slack: Floats
    cases: NDArray[np.uint8]
    words: tuple[str, ...]
    """For each `Case`: the point in row i is described by words[cases[i]]."""


def kkt_table(scene: Scene, result: Result) -> KktTable | Unavailable:
    if isinstance(solved := solved_pair(scene, result), Unavailable):
        return solved
    two, fit = solved
    y, alpha, margins, slack = np.zeros((4, len(scene.data)))
    cases = np.full(len(scene.data), Case.OTHER_CLASS, np.uint8)
    y[two.rows] = two.y

    idle = np.delete(two.rows, fit.support)
    margins[idle] = y[idle] * fit.decision(scene.data.X.take(idle, axis=0))
    cases[idle] = np.where(margins[idle] > 1 + ON_MARGIN, Case.BEYOND, Case.TOUCHING)

    support, xi = two.rows[fit.support], fit.support_slack
    alpha[support], slack[support], margins[support] = fit.support_alpha, xi, 1 - xi
    is_bound = (fit.support_alpha >= fit.C) & (fit.margin == "l1")
    cases[support] = np.select(
        [xi > 1 + ON_MARGIN, xi >= 1 - ON_MARGIN, xi > 0, is_bound],
        [Case.WRONG, Case.ON_BOUNDARY, Case.INSIDE, Case.BOUND_ON_MARGIN],
        Case.FREE,
    )
    margins[cases == Case.ON_BOUNDARY] = 0
    return KktTable(y, alpha, margins, slack, cases, _words(fit.margin))


def _words(margin: Margin) -> tuple[str, ...]:
    pull = "α = 2Cξ" if margin == "l2" else "α = C"
    return (
        "Not in this pair",
        "Beyond the margin: α = 0",
        "On the margin, not needed: α = 0",
        f"On the margin: {'0 < α < C' if margin == 'l1' else 'α > 0'}",
        "On the margin, at the bound: α = C",
        f"Inside the margin: {pull}",
        f"On the boundary: {pull}",
        f"Misclassified: {pull}",
    )
