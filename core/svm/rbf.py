"""The RBF kernel, whose features are infinitely many: w exists only as Σβᵢφ(xᵢ)."""

import math
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices
from ..classifiers import Surface
from ..progress import report
from .band import Band
from .conditions import LARGEST_VIOLATION
from .kernels import Rbf, RbfSurface
from .lattice import Lattice
from .problem import EPSILON, Problem
from .rbf_faces import BandedFace, Equalities, IterativeFace, SmallFace
from .space import Face

MOST_DENSE = 150
LARGE_BAND = 600_000
LARGEST_BAND = 25_000_000
"""In numbers held: 200 MB."""

LEAST_SKETCHED = 400
MOST_SKETCH_FEATURES = 250


class RbfSpace:
    """Keeps g at every point, and pays only for the βᵢ that change."""

    working_size = 24

    def __init__(self, X: Floats, kernel: Rbf, problem: Problem) -> None:
        self.X, self.kernel, self.problem = X.copy(), kernel, problem
        self.lattice = Lattice(kernel.gamma, X)
        self.beta, self.g = np.zeros(len(X)), np.zeros(len(X))
        self.travelled = 0.0

    def assume(self, beta: Floats) -> None:
        self.values(beta)

    def recall(self, surface: Surface, rows: Indices) -> Floats:
        if not (
            isinstance(surface, RbfSurface)
            and surface.kernel == self.kernel
            and len(rows) == len(surface.beta)
        ):
            return surface.decision(self.X)
        # The support vectors that have not moved make most of that f, and most of the g that comes next.
        moved = (self.X[rows] != surface.centres).any(axis=1)
        beta = np.zeros(len(self.X))
        beta[rows] = surface.beta * ~moved
        return (
            self.values(beta)
            + self.kernel.weighted_sum(surface.centres[moved], surface.beta[moved], self.X)
            + surface.b
        )

    def values(self, beta: Floats) -> Floats:
        change = beta - self.beta
        changed, support = int(np.count_nonzero(change)), int(np.count_nonzero(beta))
        # Each update leaves its rounding in g, so g is made afresh before that can add up.
        self.travelled += math.sqrt(change @ change)
        afresh = support <= changed or self.travelled > 20 * math.sqrt(beta @ beta)
        if self.lattice.is_quicker((support if afresh else changed) * len(beta)):
            self.g, self.travelled = self.lattice.weighted_sum(beta), 0.0
        else:
            if afresh:
                self.beta, self.g, self.travelled = np.zeros(len(beta)), np.zeros(len(beta)), 0.0
            self.g = self.g + self._change(beta, self.X)
        self.beta = beta.copy()
        if np.abs(self.g).max() <= 8 * self.rounding(beta):
            self.g = np.zeros(len(beta))  # w = 0, and its rounding must not be drawn as a boundary.
        return self.g

    def _change(self, beta: Floats, X: Floats) -> Floats:
        changed = (beta != self.beta).nonzero()[0]
        return self.kernel.weighted_sum(self.X[changed], beta[changed] - self.beta[changed], X)

    def rounding(self, beta: Floats) -> float:
        return EPSILON * math.sqrt(beta @ beta)

    def is_drowned(self, beta: Floats) -> bool:
        return self.rounding(beta) > LARGEST_VIOLATION / 5

    def squared_norm(self, beta: Floats) -> float:
        return max(float(beta @ self.g), 0.0)

    def represents(self, beta: Floats, total: float) -> bool:
        return bool((beta == self.beta).all())

    def local(self, rows: Indices, beta: Floats) -> tuple[Floats, Floats]:
        X = self.X[rows]
        return self.kernel.between(X.T, X.T.copy()), self.g[rows] + self._change(beta, X)

    def sketch(self) -> Floats | None:
        return self._sketch if len(self.X) >= LEAST_SKETCHED and self._landmarks[2] < 0.03 else None

    @cached_property
    def _sketch(self) -> Floats:
        landmarks, factor, _ = self._landmarks
        return np.asarray(np.linalg.inv(factor) @ self.kernel.between(landmarks, self.X.T.copy()))

    @cached_property
    def _landmarks(self) -> tuple[Floats, Floats, float]:
        """A few points whose φ nearly span all others', their Cholesky factor, and the share left over.

        Each is the point of a sample that the earlier ones describe worst.
        """
        sample = self.X[:: 1 + len(self.X) // 700].T.copy()
        factor, error = np.zeros((MOST_SKETCH_FEATURES, sample.shape[1])), np.ones(sample.shape[1])
        chosen: list[int] = []
        for row in factor:
            report()
            worst, earlier = int(error.argmax()), factor[: len(chosen)]
            row[:] = (
                self.kernel.between(sample[:, worst : worst + 1], sample)[0] - earlier[:, worst] @ earlier
            )
            row /= error[worst] ** 0.5
            error -= row * row
            chosen.append(worst)
            if error.sum() * max(self.problem.C, 1) * len(self.X) < 0.1 * len(error) or error.max() < 1e-9:
                break
        return sample[:, chosen], factor[: len(chosen), chosen].T, float(error.mean())

    def longest_walk(self, count: int) -> int:
        return count

    def face(self, problem: Problem, rows: Indices, beta: Floats) -> Face:
        X, start = self.X[rows], beta[rows]
        g = self.g[rows] + self._change(beta, X)
        residual = problem.y[rows] - g - problem.ridge * start
        residual -= residual.sum() / len(rows)
        equalities = Equalities(self.kernel, X, problem.ridge, start, residual, float(beta.sum()))
        if len(rows) <= MOST_DENSE:
            return SmallFace(equalities)
        band = Band(self.kernel.gamma, X, problem.ridge)
        # Conjugate gradients need few steps if what the sketch leaves out is small beside the ridge.
        large = problem.ridge and band.size > LARGE_BAND
        if band.size > LARGEST_BAND or (large and self._landmarks[2] * len(rows) < 30 * problem.ridge):
            return IterativeFace(equalities, self._sketch.take(rows, axis=1))
        return BandedFace(equalities, band)

    def surface(self, beta: Floats, b: float, stretch: float) -> RbfSurface:
        support = (beta != 0).nonzero()[0]
        return RbfSurface(self.kernel, self.X[support], stretch * self.g.any() * beta[support], stretch * b)

    def surface_rounding(self, beta: Floats, b: float) -> float:
        return self.rounding(beta) + EPSILON * abs(b)
