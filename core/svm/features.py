"""The linear and polynomial kernels, whose few features φ(x) can be written out.

Holding w itself matters. With a large C, Σβᵢφ(xᵢ) is a small difference of huge terms, while the
points on the margin still fix w to the last digit.
"""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..classifiers import Line
from .conditions import LARGEST_VIOLATION
from .kernels import Kernel
from .problem import EPSILON, Problem
from .series import Series, SeriesSurface


class FeatureSpace:
    """g(x) = w·(φ(x) − centre). Centring changes only b, and saves digits far from the origin."""

    def __init__(self, X: Floats, kernel: Kernel | None = None, series: Series | None = None) -> None:
        self.kernel, self.series = kernel, series
        self.features = series.features(X) if series else X.T.copy()
        low, high = self.features.min(axis=1), self.features.max(axis=1)
        self.centre = (low + high) / 2
        self.features -= self.centre[:, np.newaxis]
        half = (high - low) / 2
        self.scale = np.where(half > 1e-100, half, max(half.max(), 1e-100))
        self.w = np.zeros(len(self.scale))
        self.working_size = min(10 + len(self.w), 40)

    def sketch(self) -> Floats | None:
        return self.features if len(self.w) < 100 else None

    def assume(self, beta: Floats) -> None:
        self.w = self.features @ beta

    def values(self, beta: Floats) -> Floats:
        return self.w @ self.features

    def rounding(self, beta: Floats) -> float:
        return EPSILON * float(np.abs(self.w) @ self.scale)

    def is_drowned(self, beta: Floats) -> bool:
        if not (self.series and self.series.gaussian):
            return False
        return (
            max(self.series.left_out * float(np.abs(beta).sum()), self.rounding(beta) / 100)
            > LARGEST_VIOLATION
        )

    def squared_norm(self, beta: Floats) -> float:
        return float(self.w @ self.w)

    def represents(self, beta: Floats, total: float) -> bool:
        return bool((np.abs(self.features @ beta - self.w) <= 1e-11 * total * self.scale).all())

    def local(self, rows: Indices, beta: Floats) -> tuple[Floats, Floats]:
        features = self.features.take(rows, axis=1)
        return features.T @ features, self.w @ features

    def face(self, problem: Problem, rows: Indices, beta: Floats) -> "FeatureFace":
        return FeatureFace(self, problem, rows, beta)

    def surface(self, beta: Floats, b: float, stretch: float) -> Line | SeriesSurface:
        w = stretch * self.w
        b = stretch * b - float(w @ self.centre)
        return self.series.surface(w, b) if self.series else Line.of(w, b)

    def surface_rounding(self, beta: Floats, b: float) -> float:
        return EPSILON * (abs(b) + float(np.abs(self.w) @ (np.abs(self.centre) + self.scale)))


class FeatureFace:
    """The equalities of the points in `rows`, with every other β held."""

    def __init__(self, space: FeatureSpace, problem: Problem, rows: Indices, beta: Floats) -> None:
        self.space, self.ridge, self.y = space, problem.ridge, problem.y[rows]
        self.features = space.features.take(rows, axis=1)
        others = beta.copy()
        others[rows] = 0
        self.pull, self.excess, self.total = space.features @ others, others.sum(), others @ problem.y

    def objective(self, beta: Floats) -> float:
        noise = 4 * EPSILON * (self.total + beta @ self.y) * self.space.scale
        w = np.maximum(np.abs(self.pull + self.features @ beta) - noise, 0)
        return float(self.y @ beta - w @ w / 2 - self.ridge * (beta @ beta) / 2)

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        y, features, pull, excess, total = self.y, self.features, self.pull, self.excess, self.total
        step = np.zeros(len(beta))
        rows: Indices | slice = slice(None)
        if not free.all():
            rows, held = free.nonzero()[0], beta * ~free
            pull, excess, total = pull + features @ held, excess + held.sum(), total + held @ y
            y, features, beta = y[rows], features.take(rows, axis=1), beta[rows]
        count, scale = len(y), self.space.scale
        # Measuring from the free points' mean takes b and Σβ = 0 out of the equations.
        mean = features.sum(axis=1) / count
        pull = pull - excess * mean
        y = y - y.sum() / count
        spread = features - mean[:, np.newaxis]
        spread /= scale[:, np.newaxis]
        V, S, U = _singular(spread)
        reachable = U @ y
        if np.abs(reachable) @ S <= 8 * EPSILON * count**0.5:
            reachable[:] = 0
        change = y - reachable @ U
        change -= change.sum() / count
        if np.abs(change).max() <= 16 * EPSILON * np.abs(reachable / S).sum():
            change[:] = 0
        elif not self.ridge:
            step[rows] = change
            return step, True
        A = scale[:, np.newaxis] * V * S
        if len(S) == len(scale) and not self.ridge:
            w = V @ (reachable / S) / scale + 0.0
        else:
            w = _shortest(A, reachable, self.ridge, pull, 4 * EPSILON * total * scale)
        self.space.w = w
        wanted = ((w - pull) / scale) @ V / S
        now = beta.sum()
        if self.ridge:
            # Where the ridge outweighs the points' spread, the slack gives β with more digits than w does.
            weak = (A * A).sum(axis=0) < self.ridge
            wanted = np.where(weak, (reachable - w @ A) / self.ridge, wanted)
            change /= self.ridge
            change += wanted @ U
            change -= beta
        else:
            change = (wanted - U @ (beta - now / count)) @ U
        change -= (excess + now + change.sum()) / count
        step[rows] = change
        return step, False


def _singular(A: Floats) -> tuple[Floats, Floats, Floats]:
    """A = V·diag(S)·U, without the directions in which A is only rounding."""
    size, count = A.shape
    if count > 100 * size:
        # Many times quicker, and as exact if no direction is much weaker than the others.
        squares, V = np.linalg.eigh(A @ A.T)
        if squares[0] > 1e-2 * squares[-1] > 1e-20:
            S = np.sqrt(squares)
            return V, S, (V / S).T @ A
    U, S, V = np.linalg.svd(A.T, full_matrices=False)
    rank = np.count_nonzero(1e-13 * count**0.5 < S)
    return V[:rank].T, S[:rank], U.T[:rank]


def _shortest(A: Floats, target: Floats, ridge: float, pull: Floats, noise: Floats) -> Floats:
    """w = pull + Aγ such that Aᵀw + ridge·γ = target."""
    size, rank = A.shape
    if ridge:
        A = np.vstack([A, ridge**0.5 * np.eye(rank)])
    # QR keeps the digits of small rows if the large ones come first.
    order = np.abs(A).sum(axis=1).argsort()[::-1]
    Q, R = np.linalg.qr(A[order], mode="complete" if pull.any() else "reduced")
    Q = Q[order.argsort()[:size]]
    fixed, loose = Q[:, :rank], Q[:, rank:]
    along = pull @ loose
    along[np.abs(along) <= noise @ np.abs(loose)] = 0
    return np.asarray(fixed @ np.linalg.solve(R[:rank].T, target) + loose @ along + 0.0)
