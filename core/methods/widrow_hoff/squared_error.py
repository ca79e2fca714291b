"""The optimum and the curvature of J, from the three rows of the points' QR factor."""

import numpy as np

from ...arrays import Floats
from ..least_squares import COORDINATE_NOISE, SMALLEST_SIZE, QrSummary, QuadraticCost
from ..stepped.problem import Problem
from . import rule

FACTOR_NOISE = 1e-13
"""The relative rounding error of the factorisation."""


class SquaredError:
    """J on a problem's inputs. Only `quadratic` is in the user's units."""

    def __init__(self, problem: Problem) -> None:
        self.problem, bias = problem, problem.rule.bias
        self.quadratic, self.rank = _quadratic(problem.summary, bias, problem.signals)
        self.optimum = problem.to_internal(self.quadratic.optimum)
        self.X = problem.summary.root(bias, problem.mean, problem.scale)
        self.Y = self.quadratic.root @ self.quadratic.optimum.T
        """X and Y are three rows with the same XᵀX and XᵀY as all the points, and so the same gradient."""
        _, slopes, directions = np.linalg.svd(self.X)
        self.curvatures = np.maximum(slopes[: self.rank], SMALLEST_SIZE) ** 2
        """The eigenvalues of XᵀX that are not zero, largest first."""
        self.directions = directions[: self.rank]
        """Their eigenvectors, as rows. No step moves the weights in any other direction."""
        self.mean_square = float(self.curvatures.sum()) / max(len(problem.data), 1)
        """The mean of ‖x̃‖²."""


def _quadratic(summary: QrSummary, bias: bool, signals: tuple[float, float]) -> tuple[QuadraticCost, int]:
    """J as a function of the weights, and the rank of X̃."""
    (low, high), R, root = signals, summary.R, summary.root(bias)
    targets = low * R[:, :1] + (high - low) * R[:, 3:]
    # The first row of R holds the means. With a bias, b fits that row exactly and w fits the others.
    X, Y = root[int(bias) :, 1:], targets[int(bias) : 3]
    w, rank = _shortest_solution(X, Y, summary)
    least = rule.cost(w, X, Y) + float(np.sum(targets[3:] ** 2)) / 2
    has_offset = bias and len(summary.data) > 0
    b = targets[0] / R[0, 0] - w @ summary.mean if has_offset else np.zeros(len(w))
    return QuadraticCost(root, np.column_stack([b, w]) + 0.0, least), rank + has_offset


def _shortest_solution(X: Floats, Y: Floats, summary: QrSummary) -> tuple[Floats, int]:
    """(k, 2) w, and the rank of X. Where many fit equally well, as on collinear points, the shortest."""
    # Each axis is measured in its own units, so that a small axis is not taken for noise.
    scaled = X / summary.size
    _, spreads, directions = np.linalg.svd(scaled, full_matrices=False)
    noise = COORDINATE_NOISE * np.sqrt(len(summary.data)) + FACTOR_NOISE * spreads[0]
    rank = int(np.count_nonzero(spreads > noise))
    if rank == 2:
        return rule.least_squares(scaled, Y) / summary.size, rank
    if rank == 1:
        line = directions[0] * summary.size
        return rule.least_squares(scaled @ directions[:1].T, Y) * line / (line @ line), rank
    return np.zeros((Y.shape[1], 2)), rank
