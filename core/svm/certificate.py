"""The proof that an answer is the optimum. No fit is made without it."""

import numpy as np

from ..arrays import Floats
from .conditions import Standing
from .fit import SvmFit
from .problem import Problem
from .space import Space

LARGEST_GAP = 1e-7
"""Between the primal and the dual objective, relative to the primal."""

LARGEST_ROUNDING = 1e-5
"""Of f at the points, where the margins are at f = ±1."""


def certified(problem: Problem, space: Space, beta: Floats, standing: Standing) -> SvmFit | None:
    """The fit, if β is feasible, makes w, meets every KKT condition and closes the duality gap."""
    if not standing.worst <= standing.tolerance:
        return None
    support = (beta != 0).nonzero()[0]
    y = problem.y[support]
    alpha = beta[support] * y
    total = float(alpha.sum())
    if not (
        total > 0 and alpha.min() > 0 and alpha.max() <= problem.upper and abs(alpha @ y) <= 1e-12 * total
    ):
        return None
    if not space.represents(beta, total) or space.is_drowned(beta):
        return None
    slack = standing.residual[support] * y
    slack[slack <= standing.tolerance] = 0
    squared = space.squared_norm(beta)
    dual = total - squared / 2
    if problem.ridge:
        slack += problem.ridge * alpha
        dual -= problem.ridge * float(alpha @ alpha) / 2
    primal = squared / 2 + problem.penalty(slack)
    if not abs(primal - dual) <= LARGEST_GAP * primal:
        return None

    rounding = space.surface_rounding(beta, standing.b)
    if not rounding <= LARGEST_ROUNDING:
        return None
    stretch = _stretch(problem, alpha, rounding + max(float(standing.worst), 0), primal) if squared else 1.0
    surface = space.surface(beta, standing.b, stretch)
    b, leeway = surface.b, standing.leeway
    crossed = (slack >= 1).nonzero()[0]
    return SvmFit(
        margin=problem.margin,
        C=problem.C,
        kernel=space.kernel,
        count=len(beta),
        surface=surface,
        b=b,
        b_interval=(b - leeway, b + leeway) if leeway else None,
        norm=stretch * squared**0.5,
        support=support,
        support_alpha=alpha if stretch == 1 else stretch * alpha,
        support_slack=slack,
        errors=int(np.count_nonzero((slack[crossed] > 1) | (y[crossed] > 0))),
        primal=primal,
        dual=dual,
    )


def _stretch(problem: Problem, alpha: Floats, error: float, primal: float) -> float:
    """A huge C makes even a slack of one rounding error costly. Then stretch f a hair, to leave none."""
    stretch = 1 + 4 * error
    cost = len(alpha) * problem.penalty(np.array([error]))
    return stretch if cost > 1e-10 * primal and stretch * alpha.max() < problem.upper else 1.0
