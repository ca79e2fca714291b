"""Where the rounds begin: at an earlier fit, or at a first guess."""

import numpy as np

from ..arrays import Floats, Indices
from .conditions import Standing, check, estimate
from .features import FeatureSpace
from .fit import SvmFit
from .guess import first_guess
from .kernels import RbfSurface
from .problem import Problem
from .rbf import RbfSpace
from .space import Space
from .working_set import largest


def is_useful(problem: Problem, space: Space, start: SvmFit) -> bool:
    """Many support vectors from another kind of problem take longer to put right than to find."""
    same_kind = (start.kernel, start.margin) == (space.kernel, problem.margin)
    if isinstance(space, RbfSpace) and isinstance(start.surface, RbfSurface) and not same_kind:
        # Another γ is still better than nothing.
        same_kind = start.margin == problem.margin and space.sketch() is None
    return same_kind or len(start.support) <= 4 * space.working_size


def is_far(problem: Problem, space: Space, beta: Floats, standing: Standing, rounds_done: int) -> bool:
    """Whether a fresh guess would be quicker than going on. With few support vectors it never is."""
    many = 4 * space.working_size
    if isinstance(space, RbfSpace):
        slow = rounds_done == 12 or (rounds_done == 0 and standing.count_violators() > many)
    else:
        allowed = 0 if problem.margin == "l1" and len(standing.free) > many else many // 12
        slow = rounds_done > allowed or standing.count_violators() > many
    return bool(slow and np.count_nonzero(beta != 0) > many and space.sketch() is not None)


def cold(problem: Problem, space: Space) -> tuple[Floats, Standing]:
    """A first guess where there is one, and otherwise β = 0."""
    y = problem.y
    small = len(y) <= 2 * space.working_size
    if small or problem.margin == "hard" or (features := space.sketch()) is None:
        beta, g = np.zeros(len(y)), np.zeros(len(y))
        if isinstance(space, FeatureSpace) and not small:
            # The points that lie furthest towards the other class's mean are likely to matter.
            g = (space.features @ (y - y.sum() / len(y))) @ space.features
        space.assume(beta)
        return beta, check(problem, beta, g, 0)
    scale = space.scale if isinstance(space, FeatureSpace) else np.ptp(features, axis=1) / 2
    beta, slack = first_guess(problem, features, scale)
    if isinstance(space, RbfSpace) and problem.margin == "l1":
        _pour_together(beta, space.X, problem.C)
    beta *= y
    _balance(beta, slack)
    space.assume(beta)
    f = np.subtract(1, slack, out=slack)
    f *= y
    return beta, estimate(problem, beta, f)


def warm(problem: Problem, space: Space, X: Floats, start: SvmFit) -> tuple[Floats, Standing]:
    """The earlier α, made feasible. The earlier f says which points are near the margin."""
    y, rows, alpha = problem.y, start.support, start.support_alpha
    if start.count != len(y) and isinstance(start.surface, RbfSurface):
        rows, alpha = _found_again(X, start.surface.centres, alpha)
    elif start.count > len(y):
        kept = rows.searchsorted(len(y))
        rows, alpha = rows[:kept], alpha[:kept]
    if problem.margin != "hard" and (problem.C, problem.margin) != (start.C, start.margin):
        alpha = np.minimum(alpha / start.C * problem.C if _scales(problem, start) else alpha, problem.upper)
    beta = np.zeros(len(y))
    beta[rows] = alpha
    beta *= y
    f = space.recall(start.surface, rows)
    if abs(beta.sum()) > 1e-14 * alpha.sum():
        _balance(beta, 1 - y * f)
    space.assume(beta)
    return beta, estimate(problem, beta, f)


def _scales(problem: Problem, start: SvmFit) -> bool:
    """Whether α follows C. It does not once C is so large that no point has any slack."""
    return start.margin != "hard" and bool(start.support_slack.any())


def _found_again(X: Floats, centres: Floats, alpha: Floats) -> tuple[Indices, Floats]:
    """The rows that the earlier support vectors have now, after points were added or removed."""
    places, wanted = X.view(complex).ravel(), centres.view(complex).ravel()
    order = places.argsort()
    rows = order[places[order].searchsorted(wanted).clip(max=len(X) - 1)]
    found = places[rows] == wanted
    return rows[found], alpha[found]


def _pour_together(alpha: Floats, X: Floats, C: float) -> None:
    """Among copies of a point, fill one α after another, so that at most one of them is free."""
    rows = ((alpha > 0) & (alpha < C)).nonzero()[0]
    rows = rows[np.lexsort((alpha[rows], *X[rows].T))]
    key = np.column_stack([X[rows], alpha[rows]])
    _, first, group, copies = np.unique(
        key, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    rank = np.arange(len(rows)) - first[group]
    alpha[rows] = (alpha[rows] * copies[group] - C * rank).clip(0, C)


def _balance(beta: Floats, slack: Floats) -> None:
    """Make Σβ = 0 by lowering α in the heavier class, first where there is least slack."""
    excess = beta.sum()
    if excess == 0:
        return
    sign = np.sign(excess)
    rows = (beta > 0 if excess > 0 else beta < 0).nonzero()[0]
    first = rows[largest(-slack[rows], min(len(rows), 32))]
    if abs(beta[first].sum()) >= abs(excess):
        rows = first
    rows = rows[slack[rows].argsort()]
    alpha = sign * beta[rows]
    beta[rows] = sign * (alpha.cumsum() - abs(excess)).clip(0, alpha)
