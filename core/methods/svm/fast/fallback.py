"""The fallback: a primal active-set method, for problems that are too ill-conditioned for quadprog.

A fit whose solve has come here has the route "fallback".
"""

import numpy as np

from ....arrays import Floats, Indices
from ....progress import report
from ..backend import FreeSetSystem, KernelBackend
from ..kkt import KktReport, outside_bounds, snap_to_bounds
from ..problem import NotSeparable, PerPoint, Problem
from .working_set import worst_violators

MOST_STEPS = 200


def add_worst_violator(kkt: KktReport) -> Indices:
    """The free rows and the worst violator. This always gains, even if too little for quadprog to see."""
    return np.union1d(kkt.free, worst_violators(kkt))


def active_set(problem: Problem, backend: KernelBackend, alpha_y: Floats, rows: Indices) -> None:
    """Put the points in `rows` on their margins. An α that meets a bound on the way stays at it."""
    system, y = backend.system(problem, rows, alpha_y), problem.y[rows]
    alpha_y[rows] = y * _ratio_test(
        system, y, alpha_y[rows] * y, problem.upper(y), problem.alpha_rounding(alpha_y)
    )


def _ratio_test(system: FreeSetSystem, y: Floats, alpha: Floats, upper: PerPoint, noise: float) -> Floats:
    """Go towards the solution of the equalities, as far as the first bound, and repeat without that α."""
    free = np.ones(len(y), bool)
    for _ in range(MOST_STEPS):
        report()
        step, unbounded = system.step(alpha * y, free)
        step *= y
        if unbounded:
            step[np.abs(step) < 1e-13 * np.abs(step).max()] = 0
        elif not len(outside_bounds(alpha + step, upper, noise)):
            return snap_to_bounds(alpha + step, upper, noise)
        moving = (step != 0).nonzero()[0]
        bound = np.where(step > 0, upper, 0.0)[moving]
        reach = (bound - alpha[moving]) / step[moving]
        length = reach.min()
        if length == np.inf:
            # The step's weights make one point that lies in the convex hulls of both classes.
            raise NotSeparable("The classes cannot be separated, so a hard margin is impossible.")
        alpha = (alpha + length * step).clip(0, upper)
        # Copies of one point arrive together. One α must stay free, to keep Σαy = 0.
        arrived = (reach <= length * (1 + 1e-14)).nonzero()[0][: np.count_nonzero(free) - 1]
        if not len(arrived):
            break
        alpha[moving[arrived]], free[moving[arrived]] = bound[arrived], False
    return alpha
