"""From points and labels to a certified fit."""

from contextlib import suppress
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_points, as_positive, as_signs, check_choice
from .features import FeatureSpace
from .fit import SvmFit
from .huge_c import solve_linear, solve_polynomial
from .kernels import MAX_KERNEL_POINTS, Kernel, Rbf
from .problem import EPSILON, Margin, NotCertified, NotSeparable, Problem
from .rbf import RbfSpace
from .rounds import OUT_OF_RANGE, solve_in
from .series import SeriesSurface, polynomial_series, rbf_series


def fit_svm(
    X: ArrayLike,
    y: ArrayLike,
    *,
    margin: Margin = "l1",
    C: float = 1.0,
    kernel: Kernel | None = None,
    start: SvmFit | None = None,
) -> SvmFit:
    """Solve the support vector machine exactly.

    X is (n, 2). y is (n,) and holds two labels, of which the one that sorts last is +1. `start` is any
    earlier fit, and only saves time. Raises NotSeparable if a hard margin is impossible, and
    NotCertified if no answer can be proved optimal.
    """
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
    except OUT_OF_RANGE as error:
        raise NotCertified("The numbers are too large or too small to compute with.") from error
    if fit is None:
        raise NotCertified(_advice(problem, kernel))
    return fit


def _solve_with(kernel: Kernel | None, problem: Problem, X: Floats, start: SvmFit | None) -> SvmFit | None:
    if kernel is None:
        return _solve_without_kernel(problem, X, start)
    if isinstance(kernel, Rbf):
        return _solve_rbf(kernel, problem, X, start)
    return solve_polynomial(problem, FeatureSpace(X, kernel, polynomial_series(kernel, X)), X, start)


def _solve_without_kernel(problem: Problem, X: Floats, start: SvmFit | None) -> SvmFit | None:
    space = FeatureSpace(X)
    fit = solve_linear(problem, space, X, start)
    # That is, the margin is no wider than a few steps from one float to the next.
    if fit is None and problem.margin == "hard" and np.abs(space.w) @ np.abs(X).max(axis=0) > 0.01 / EPSILON:
        raise NotSeparable("The classes touch, to the last digit, so a hard margin is impossible.")
    return fit


def _solve_rbf(kernel: Rbf, problem: Problem, X: Floats, start: SvmFit | None) -> SvmFit | None:
    """A thin margin makes α so large that Σβᵢ K(xᵢ, x) is mostly rounding. The kernel's series is not."""

    def by_sums() -> SvmFit | None:
        return solve_in(problem, RbfSpace(X, kernel, problem), X, start)

    def by_series() -> SvmFit | None:
        series = rbf_series(kernel, X)
        # Distinct points are always separable by this kernel, so only rounding can say otherwise.
        with suppress(NotSeparable):
            return solve_in(problem, FeatureSpace(X, kernel, series), X, start) if series else None
        return None

    same = start is not None and (start.kernel, start.margin, start.C) == (kernel, problem.margin, problem.C)
    if start is not None and same and isinstance(start.surface, SeriesSurface):
        return by_series() or by_sums()
    return by_sums() or by_series()


def _advice(problem: Problem, kernel: Kernel | None) -> str:
    cures = ["use a soft margin" if problem.margin == "hard" else "lower C"]
    if isinstance(kernel, Rbf):
        cures.append("raise γ")
    else:
        cures.append("lower the degree" if kernel else "move the points nearer to the origin")
    return f"The margin is too thin to compute in 16 digits: {' or '.join(cures)}."
