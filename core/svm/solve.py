"""From points and labels to a certified fit."""

from contextlib import suppress
from dataclasses import replace
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_points, as_positive, as_signs, check_choice
from .certificate import certified
from .conditions import Standing
from .features import FeatureSpace
from .fit import SvmFit
from .kernels import MAX_KERNEL_POINTS, Kernel, Rbf
from .problem import Margin, NotCertified, NotSeparable, Problem
from .rbf import RbfSpace
from .series import SeriesSurface, polynomial_series, rbf_series
from .space import Space
from .start import cold, has_guess, is_far, warm
from .working_set import improve, nudge, settle

MOST_ROUNDS = 5000
MOST_STALLS = 12

RESOLVED = 1e10
"""Up to this C·n·(size of the data)², ½‖w‖² stands clear of the rounding in the rest of the objective."""


def fit_svm(
    X: ArrayLike,
    y: ArrayLike,
    *,
    margin: Margin = "l1",
    C: float = 1.0,
    kernel: Kernel | None = None,
    start: SvmFit | None = None,
) -> SvmFit:
    """Solve the support vector machine exactly."""
    X = as_points(X)
    check_choice(margin, "margin", get_args(Margin))
    if not isinstance(kernel, Kernel | None):
        raise ValueError(f"kernel must be None, a Polynomial or an Rbf, not {kernel!r}.")
    if not isinstance(start, SvmFit | None):
        raise ValueError(f"start must be None or an earlier fit, not a {type(start).__name__}.")
    if kernel and len(X) > MAX_KERNEL_POINTS:
        raise ValueError(f"A kernel takes at most {MAX_KERNEL_POINTS:,} points, and there are {len(X):,}.")
    problem = Problem(as_signs(y, len(X)), margin, as_positive(C, "C"))
    points = X.view(complex).ravel()
    if margin == "hard" and kernel and np.isin(points[problem.y > 0], points[problem.y < 0]).any():
        raise NotSeparable("One point has both labels, so a hard margin is impossible.")
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            fit = _solve_with(kernel, problem, X, start)
    except (FloatingPointError, OverflowError, np.linalg.LinAlgError) as error:
        raise NotCertified("The numbers are too large or too small to compute with.") from error
    if fit is None:
        raise NotCertified(_advice(problem, kernel))
    return fit


def _solve_with(kernel: Kernel | None, problem: Problem, X: Floats, start: SvmFit | None) -> SvmFit | None:
    if isinstance(kernel, Rbf):
        return _solve_rbf(kernel, problem, X, start)
    if kernel:
        return _solve(problem, FeatureSpace(X, kernel, polynomial_series(kernel, X)), X, start)
    space = FeatureSpace(X)
    size = len(X) * float(space.scale @ space.scale)
    if problem.margin == "hard":
        fit = _solve(problem, space, X, start)
        if fit is None and space.surface_rounding(np.zeros(0), 0) > 0.01:
            raise NotSeparable("The classes touch, to the last digit, so a hard margin is impossible.")
        return fit
    if problem.C * size < 100 * RESOLVED:
        return _solve(problem, space, X, start)
    # With a huge C, ½‖w‖² is lost in the rounding of the penalty, yet it still breaks ties between lines.
    # So break them at a smaller C, and keep that fit's support vectors if they can be certified.
    if first := _solve(replace(problem, C=RESOLVED / size), space, X, start):
        beta, standing = warm(problem, space, X, first)
        standing = settle(problem, space, beta, standing.free if len(standing.free) else first.support[:1])
        if fit := certified(problem, space, beta, standing):
            return fit
    return _solve(problem, space, X, first)


def _solve_rbf(kernel: Rbf, problem: Problem, X: Floats, start: SvmFit | None) -> SvmFit | None:
    """A thin margin makes α so large that Σβᵢ K(xᵢ, x) is mostly rounding. The kernel's series is not."""
    thin = start is not None and start.kernel == kernel and isinstance(start.surface, SeriesSurface)
    thin = thin and start is not None and (start.margin, start.C) == (problem.margin, problem.C)
    if not thin and (fit := _solve(problem, RbfSpace(X, kernel, problem), X, start)):
        return fit
    if series := rbf_series(kernel, X):
        # Distinct points are always separable by this kernel, so only rounding can say otherwise.
        with suppress(NotSeparable):
            if fit := _solve(problem, FeatureSpace(X, kernel, series), X, start):
                return fit
    return _solve(problem, RbfSpace(X, kernel, problem), X, None) if thin else None


def _solve(problem: Problem, space: Space, X: Floats, start: SvmFit | None) -> SvmFit | None:
    fit = None
    # Nearly all of an L2 margin's support vectors are free, so they are a poor start for the others.
    if start is not None and (start.margin != "l2" or problem.ridge or len(start.support) < 200):
        fit = _rounds(problem, space, *warm(problem, space, X, start), hasty=has_guess(space))
    return fit or _rounds(problem, space, *cold(problem, space), hasty=False)


def _rounds(problem: Problem, space: Space, beta: Floats, standing: Standing, hasty: bool) -> SvmFit | None:
    """Improve β until it is certified. If `hasty`, give up as soon as a fresh guess looks quicker."""
    stalls, seen, stuck = 0, set(), False
    for done in range(MOST_ROUNDS):
        if stalls > MOST_STALLS or (hasty and is_far(problem, space, beta, standing, done)):
            break
        standing = (nudge if stuck else improve)(problem, space, beta, standing)
        if fit := certified(problem, space, beta, standing):
            return fit
        mark = f"{standing.worst:.9e} {standing.b:.9e} {space.squared_norm(beta):.9e}"
        stuck = mark in seen
        seen.add(mark)
        stalls += stuck or space.is_drowned(beta) or standing.worst <= 200 * space.rounding(beta)
    return None


def _advice(problem: Problem, kernel: Kernel | None) -> str:
    cures = ["use a soft margin" if problem.margin == "hard" else "lower C"]
    if isinstance(kernel, Rbf):
        cures.append("raise γ")
    else:
        cures.append("lower the degree" if kernel else "move the points nearer to the origin")
    return f"The margin is too thin to compute in 16 digits: {' or '.join(cures)}."
