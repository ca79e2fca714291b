"""The kernels, and the surfaces f(x) that they make."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, as_points, as_positive, as_whole
from ..progress import report
from .lattice import Lattice, gaussians

MAX_KERNEL_POINTS = 20_000
MAX_DEGREE = 10

BLOCK = 50_000
"""How many kernel values to compute at a time: few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Polynomial:
    """K(x, z) = (γ x·z + c₀)ᵈ."""

    degree: int
    gamma: float
    coef0: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", as_whole(self.degree, "degree", least=1))
        object.__setattr__(self, "gamma", as_positive(self.gamma, "gamma"))
        if self.degree > MAX_DEGREE:
            raise ValueError(f"degree must be at most {MAX_DEGREE}, not {self.degree}.")
        # Below 0 the formula is no inner product, so there is no margin to maximise.
        if not (isinstance(self.coef0, Real) and 0 <= self.coef0 < math.inf):
            raise ValueError(f"coef0 must be a finite number of at least 0, not {self.coef0!r}.")
        object.__setattr__(self, "coef0", float(self.coef0))

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """(len(A), len(B)) K for each pair of points."""
        return np.asarray((self.gamma * (as_points(A) @ as_points(B).T) + self.coef0) ** self.degree)


@dataclass(frozen=True)
class Rbf:
    """K(x, z) = exp(−γ‖x − z‖²)."""

    gamma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", as_positive(self.gamma, "gamma"))

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """(len(A), len(B)) K for each pair of points."""
        return self.between(as_points(A).T, as_points(B).T)

    def between(self, A: Floats, B: Floats) -> Floats:
        """K for points given with one row to a coordinate."""
        return gaussians(self.gamma, A, B)

    def weighted_sum(self, centres: Floats, weights: Floats, X: Floats) -> Floats:
        """(n,) Σⱼ weightⱼ K(centreⱼ, x) at each point, without ever holding the whole matrix."""
        if len(centres) * len(X) <= BLOCK:
            return weights @ self.between(centres.T, X.T.copy())
        total, columns = np.zeros(len(X)), X.T.copy()
        # Take neighbouring centres together, and skip the points at which they all are below e⁻⁴⁵.
        reach = (45 / self.gamma) ** 0.5
        order = np.lexsort((centres[:, 1], centres[:, 0] // reach))
        for block in np.array_split(order, 1 + len(order) // 32):
            report()
            these = centres[block].T
            low, high = these.min(axis=1, keepdims=True) - reach, these.max(axis=1, keepdims=True) + reach
            near = ((columns >= low) & (columns <= high)).all(axis=0).nonzero()[0]
            for rows in np.array_split(near, 1 + len(block) * len(near) // BLOCK):
                total[rows] += weights[block] @ self.between(these, columns.take(rows, axis=1))
        return total


Kernel = Polynomial | Rbf


@dataclass(frozen=True, eq=False)
class RbfSurface:
    """f(x) = Σ βᵢK(xᵢ, x) + b over the support vectors xᵢ, where βᵢ = αᵢyᵢ."""

    kernel: Rbf
    centres: Floats
    beta: Floats
    b: float

    def decision(self, X: ArrayLike) -> Floats:
        X = as_points(X)
        return np.concatenate([self._sum(part) for part in np.array_split(X, 1 + len(X) // 25_000)]) + self.b

    def _sum(self, X: Floats) -> Floats:
        count = len(self.beta)
        if min(count, len(X)) > 100:
            report()
            lattice = Lattice(self.kernel.gamma, np.vstack([self.centres, X]))
            if lattice.is_quicker(count * len(X)):
                return lattice.weighted_sum(np.append(self.beta, np.zeros(len(X))))[count:]
        return self.kernel.weighted_sum(self.centres, self.beta, X)

    def field(self, xs: Floats, ys: Floats) -> Floats:
        # K is a function of x₁ times a function of x₂, so a grid of sums is a matrix product.
        total = np.full((len(ys), len(xs)), self.b)
        for first in range(0, len(self.beta), 256):
            block = slice(first, first + 256)
            across = self.kernel.between(self.centres[block].T[:1], np.array([xs], float))
            up = self.kernel.between(self.centres[block].T[1:], np.array([ys], float))
            total += (up.T * self.beta[block]) @ across
        return total
