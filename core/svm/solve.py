"""From points and labels to a certified fit."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import as_points, as_positive, as_signs, check_choice
from .features import FeatureSpace
from .fit import SvmFit
from .kernels import MAX_KERNEL_POINTS, Kernel, Rbf
from .problem import Margin, NotCertified, NotSeparable, Problem
from .rbf import RbfSpace
from .working_set import rounds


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
    if kernel and len(X) > MAX_KERNEL_POINTS:
        raise ValueError(f"A kernel takes at most {MAX_KERNEL_POINTS:,} points, and there are {len(X):,}.")
    problem = Problem(as_signs(y, len(X)), margin, as_positive(C, "C"))
    space = RbfSpace(X, kernel) if isinstance(kernel, Rbf) else FeatureSpace(X, kernel)
    points = X.view(complex).ravel()
    if margin == "hard" and kernel and np.isin(points[problem.y > 0], points[problem.y < 0]).any():
        raise NotSeparable("One point has both labels, so a hard margin is impossible.")
    beta = np.zeros(len(X))
    for state in rounds(problem, space, beta, 3000):
        if state.worst > state.tolerance:
            continue
        support = np.flatnonzero(beta)
        y = problem.y[support]
        alpha = beta[support] * y
        slack = state.residual[support] * y
        slack[slack <= state.tolerance] = 0
        slack += problem.ridge * alpha
        squared = space.squared_norm(beta)
        primal = squared / 2 + problem.penalty(slack)
        dual = alpha.sum() - squared / 2 - problem.ridge * (alpha @ alpha) / 2
        if abs(primal - dual) > 1e-7 * primal or not space.represents(beta, alpha.sum()):
            continue
        surface = space.surface(beta, state.b)
        b, around = surface.b, state.b_interval
        errors = np.count_nonzero((slack > 1) | ((slack == 1) & (y > 0)))
        interval = around and (b + around[0], b + around[1])
        return SvmFit(
            margin,
            problem.C,
            kernel,
            len(X),
            surface,
            b,
            interval,
            squared**0.5,
            support,
            alpha,
            slack,
            int(errors),
            primal,
            float(dual),
        )
    raise NotCertified("The solver did not reach the optimum.")
