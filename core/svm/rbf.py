"""The RBF kernel, whose features are infinitely many: w exists only as Σβᵢφ(xᵢ)."""

import numpy as np

from ..arrays import Floats, Indices, Mask
from .kernels import Rbf, RbfSurface
from .problem import EPSILON, Problem


class RbfSpace:
    """Keeps g at every point, and pays only for the βᵢ that change."""

    working_size = 48
    most_free = 1500

    def __init__(self, X: Floats, kernel: Rbf) -> None:
        self.X, self.kernel = X.copy(), kernel
        self.beta, self.g = np.zeros(len(X)), np.zeros(len(X))

    def assume(self, beta: Floats) -> None:
        self.values(beta)

    def values(self, beta: Floats) -> Floats:
        self.g = self.g + self._change(beta, self.X)
        self.beta = beta.copy()
        return self.g

    def _change(self, beta: Floats, X: Floats) -> Floats:
        changed = np.flatnonzero(beta != self.beta)
        return self.kernel.weighted_sum(self.X[changed], beta[changed] - self.beta[changed], X)

    def rounding(self, beta: Floats) -> float:
        return EPSILON * float(np.linalg.norm(beta))

    def squared_norm(self, beta: Floats) -> float:
        return max(float(beta @ self.g), 0.0)

    def represents(self, beta: Floats, total: float) -> bool:
        return True

    def local(self, rows: Indices, beta: Floats) -> tuple[Floats, Floats]:
        X = self.X[rows]
        return self.kernel.between(X.T, X.T.copy()), self.g[rows] + self._change(beta, X)

    def face(self, problem: Problem, rows: Indices, beta: Floats) -> "RbfFace":
        return RbfFace(self, problem, rows, beta)

    def surface(self, beta: Floats, b: float) -> RbfSurface:
        support = np.flatnonzero(beta)
        return RbfSurface(self.kernel, self.X[support], beta[support], b)


class RbfFace:
    def __init__(self, space: RbfSpace, problem: Problem, rows: Indices, beta: Floats) -> None:
        self.gram, g = space.local(rows, beta)
        self.gram[np.diag_indices(len(rows))] += problem.ridge
        self.start = beta[rows]
        self.residual = problem.y[rows] - g - problem.ridge * self.start
        self.excess = beta.sum() - self.start.sum()

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        size = np.count_nonzero(free)
        system = np.ones((size + 1, size + 1))
        system[:size, :size] = self.gram[free][:, free]
        system[np.diag_indices(size)] += 1e-14
        system[size, size] = 0
        residual = (self.residual - self.gram @ (beta - self.start))[free]
        wanted = np.append(residual - residual.mean(), -self.excess - beta.sum())
        return np.linalg.solve(system, wanted)[:size], False
