"""With a huge C, ½‖w‖² is lost in the rounding of the penalty, yet it still breaks ties between boundaries.

Past some C the boundary no longer moves. So the ties are broken by a fit at a smaller C, whose free
points are kept if they can be certified at the real one.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .certificate import certified
from .conditions import check
from .features import FeatureSpace
from .fit import SvmFit
from .problem import Problem
from .rounds import solve_in
from .start import warm
from .working_set import settle

RESOLVED = 1e10
"""While the objective is at most this many times ‖w‖², the ties are safe."""

CLEARLY = 1e-4
"""A share that rounding cannot explain."""

RUNG = 1000
MOST_RUNGS = 30


def solve_linear(problem: Problem, space: FeatureSpace, X: Floats, start: SvmFit | None) -> SvmFit | None:
    safe_C = _safe_C(space)
    if problem.margin == "hard" or 100 * safe_C >= problem.C:
        return solve_in(problem, space, X, start)
    if (
        start is not None
        and (start.margin, start.C) == (problem.margin, problem.C)
        and _is_pinned(space, start)
    ):
        fit = solve_in(problem, space, X, start)
        if fit is not None and _is_pinned(space, fit):
            return fit
    below = solve_in(replace(problem, C=safe_C), space, X, start)
    if below is not None and (fit := _raised(problem, space, X, below)):
        return fit
    # Where there is no tie to break, a fresh guess is nearer than a fit at another C.
    return solve_in(problem, space, X, None if below is None or _is_pinned(space, below) else below)


def solve_polynomial(problem: Problem, space: FeatureSpace, X: Floats, start: SvmFit | None) -> SvmFit | None:
    """Its features differ so much in size that the smaller C has to be searched for."""
    fit = solve_in(problem, space, X, start)
    if problem.margin == "hard" or (fit is not None and not _may_be_tied(problem, space, X, fit)):
        return fit
    C, below = _safe_C(space), None
    for _ in range(MOST_RUNGS):
        if C > problem.C or (rung := solve_in(replace(problem, C=C), space, X, below)) is None:
            break
        settled = below is not None and abs(rung.norm - below.norm) <= 1e-3 * rung.norm
        if below is not None and settled and (extended := _extended(problem, space, below, rung)):
            return extended
        C, below = C * RUNG, rung
    if below is not None and fit is None:
        return _raised(problem, space, X, below)
    return fit


def _safe_C(space: FeatureSpace) -> float:
    """Where there is a boundary at all, ‖w‖ is at least about 1 / (the size of the data)."""
    return RESOLVED / (len(space.X) * float(space.scale @ space.scale))


def _is_pinned(space: FeatureSpace, fit: SvmFit) -> bool:
    """Free points that do not lie in one line fix w and b by themselves, so there is no tie."""
    if fit.count != len(space.X) or fit.kernel:
        return False
    alpha, upper = fit.support_alpha, fit.C if fit.margin == "l1" else np.inf
    rows = fit.support[(alpha > CLEARLY * alpha.max()) & (alpha < (1 - CLEARLY) * upper)]
    if len(rows) < 3:
        return False
    points = space.features[:, rows[:: 1 + len(rows) // 200]].T / space.scale
    return bool(np.linalg.svd(points[1:] - points[0], compute_uv=False)[-1] > CLEARLY)


def _may_be_tied(problem: Problem, space: FeatureSpace, X: Floats, fit: SvmFit) -> bool:
    """Enough free points fix w by themselves."""
    free = fit.support[fit.support_alpha < problem.upper]
    return fit.primal > 100 * RESOLVED * fit.norm**2 and len(np.unique(X[free], axis=0)) <= len(space.w)


def _raised(problem: Problem, space: FeatureSpace, X: Floats, first: SvmFit) -> SvmFit | None:
    beta, standing = warm(problem, space, X, first)
    standing = settle(problem, space, beta, standing.free if len(standing.free) else first.support[:1])
    return certified(problem, space, beta, standing)


def _extended(problem: Problem, space: FeatureSpace, below: SvmFit, rung: SvmFit) -> SvmFit | None:
    """Once w has settled, each α is a constant plus a multiple of C. The space still holds the rung's w."""
    growth = rung.alpha - below.alpha
    growth[growth <= 0.01 * rung.alpha] = 0
    alpha = rung.alpha + growth * ((problem.C - rung.C) / (rung.C - below.C))
    if problem.margin == "l1":
        alpha[alpha >= problem.C * (1 - 1e-12)] = problem.C
    beta = alpha * problem.y
    return certified(problem, space, beta, check(problem, beta, space.values(beta), space.rounding(beta)))
