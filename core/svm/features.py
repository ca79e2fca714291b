"""The linear and polynomial kernels, whose few features φ(x) can be written out.

Holding w itself matters. With a large C, Σβᵢφ(xᵢ) is a small difference of huge terms, while the
points on the margin still fix w to the last digit.
"""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..classifiers import Line, Surface
from .kernels import Polynomial, PolynomialSurface
from .problem import EPSILON, Problem


class FeatureSpace:
    """g(x) = w·(φ(x) − centre). Centring changes only b, and saves digits far from the origin."""

    working_size = 24
    most_free = 10**9

    def __init__(self, X: Floats, kernel: Polynomial | None) -> None:
        self.kernel = kernel
        with np.errstate(over="ignore", invalid="ignore"):
            self.features = kernel.features(X) if kernel else X.T.copy()
        low, high = self.features.min(axis=1), self.features.max(axis=1)
        if not max(high.max(), -low.min()) < 1e100:
            raise ValueError("The kernel's values are too large to compute: lower gamma or the degree.")
        self.centre = (low + high) / 2
        self.features -= self.centre[:, np.newaxis]
        self.scale = np.where(high - low > 1e-100, (high - low) / 2, max((high - low).max(), 1e-100))
        self.w = np.zeros(len(self.scale))

    def assume(self, beta: Floats) -> None:
        self.w = self.features @ beta

    def values(self, beta: Floats) -> Floats:
        return self.w @ self.features

    def rounding(self, beta: Floats) -> float:
        return EPSILON * float(np.abs(self.w) @ self.scale)

    def squared_norm(self, beta: Floats) -> float:
        return float(self.w @ self.w)

    def represents(self, beta: Floats, total: float) -> bool:
        return bool((np.abs(self.features @ beta - self.w) <= 1e-11 * total * self.scale).all())

    def local(self, rows: Indices, beta: Floats) -> tuple[Floats, Floats]:
        features = self.features.take(rows, axis=1)
        return features.T @ features, self.w @ features

    def face(self, problem: Problem, rows: Indices, beta: Floats) -> "FeatureFace":
        return FeatureFace(self, problem, rows, beta)

    def surface(self, beta: Floats, b: float) -> Surface:
        b -= float(self.w @ self.centre)
        return PolynomialSurface(self.kernel, self.w, b) if self.kernel else Line.of(self.w, b)


class FeatureFace:
    """The equalities of the points in `rows`, with every other β held."""

    def __init__(self, space: FeatureSpace, problem: Problem, rows: Indices, beta: Floats) -> None:
        self.space, self.ridge, self.y = space, problem.ridge, problem.y[rows]
        self.features = space.features.take(rows, axis=1)
        others = beta.copy()
        others[rows] = 0
        self.pull, self.excess, self.total = space.features @ others, others.sum(), others @ problem.y

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        scale = self.space.scale
        y, now, held = self.y[free], beta[free], beta * ~free
        excess = self.excess + held.sum()
        # Measuring from the free points' mean takes b and Σβ = 0 out of the equations.
        features = self.features.compress(free, axis=1)
        mean = features.sum(axis=1) / len(y)
        pull = self.pull + self.features @ held - excess * mean
        noise = 4 * EPSILON * (self.total + held @ self.y) * scale
        y = y - y.sum() / len(y)
        V, S, U = np.linalg.svd((features - mean[:, np.newaxis]) / scale[:, np.newaxis], full_matrices=False)
        rank = np.count_nonzero(S > 1e-13 * len(y) ** 0.5)
        V, S, U = V[:, :rank], S[:rank], U[:rank]
        reachable = U @ y
        unreachable = y - reachable @ U
        unreachable -= unreachable.sum() / len(y)
        if np.abs(unreachable).max() <= 16 * EPSILON * np.abs(reachable / S).sum():
            unreachable[:] = 0
        elif not self.ridge:
            return unreachable, True
        w = _shortest(scale[:, np.newaxis] * V * S, reachable, self.ridge, pull, noise)
        self.space.w = w
        wanted = ((w - pull) / scale) @ V / S
        if self.ridge:
            step = wanted @ U + unreachable / self.ridge - now
        else:
            step = (wanted - U @ (now - now.sum() / len(y))) @ U
        return step - (excess + now.sum() + step.sum()) / len(y), False


def _shortest(A: Floats, target: Floats, ridge: float, pull: Floats, noise: Floats) -> Floats:
    """w = pull + Aγ such that Aᵀw + ridge·γ = target."""
    size, rank = A.shape
    if ridge:
        A = np.vstack([A, ridge**0.5 * np.eye(rank)])
    # QR keeps the digits of small rows if the large ones come first.
    order = np.argsort(-np.abs(A).sum(axis=1))
    Q, R = np.linalg.qr(A[order], mode="complete")
    Q = Q[np.argsort(order)[:size]]
    fixed, loose = Q[:, :rank], Q[:, rank:]
    along = pull @ loose
    along[np.abs(along) <= noise @ np.abs(loose)] = 0
    return np.asarray(fixed @ np.linalg.solve(R[:rank].T, target) + loose @ along + 0.0)
