"""The kernels, and the surfaces f(x) that they make."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, as_points, as_positive, as_whole
from ..progress import report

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

    @cached_property
    def terms(self) -> tuple[Indices, Indices, Floats]:
        """i, j and c such that the features c·x₁ⁱx₂ʲ have this kernel as their inner product.

        The constant feature is left out: Σαᵢyᵢ = 0 gives it no weight, and b does its job.
        """
        d = self.degree
        totals = range(1, d + 1) if self.coef0 else [d]
        i, j = np.array([(first, total - first) for total in totals for first in range(total + 1)]).T
        ways = np.array([math.comb(d, p + q) * math.comb(p + q, p) for p, q in zip(i, j, strict=True)])
        return i, j, np.sqrt(ways * self.gamma ** (i + j) * self.coef0 ** (d - i - j))

    def features(self, X: Floats) -> Floats:
        """(features, n) φ(x) for each point."""
        i, j, factor = self.terms
        return np.asarray(factor[:, np.newaxis] * self.powers(X[:, 0])[i] * self.powers(X[:, 1])[j])

    def powers(self, x: Floats) -> Floats:
        """(degree + 1, n) 1, x, x², …"""
        powers = np.ones((self.degree + 1, len(x)))
        for power in range(self.degree):
            powers[power + 1] = powers[power] * x
        return powers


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
        # Subtract first: ‖x‖² − 2x·z + ‖z‖² loses digits far from the origin.
        exponent = np.square(A[0][:, np.newaxis] - B[0])
        for a, b in zip(A[1:], B[1:], strict=True):
            exponent += np.square(a[:, np.newaxis] - b)
        # Beyond e⁻³⁰⁰ nothing counts, and numbers close to underflow are very slow.
        np.minimum(exponent, 300 / self.gamma, out=exponent)
        exponent *= -self.gamma
        return np.asarray(np.exp(exponent, out=exponent))

    def weighted_sum(self, centres: Floats, weights: Floats, X: Floats) -> Floats:
        """(n,) Σⱼ weightⱼ K(centreⱼ, x) at each point, without ever holding the whole matrix."""
        total = np.zeros(len(X))
        columns = np.ascontiguousarray(X.T)
        size = 1 + BLOCK // (1 + len(X))
        for first in range(0, len(centres), size):
            report()
            block = slice(first, first + size)
            total += weights[block] @ self.between(centres[block].T, columns)
        return total


Kernel = Polynomial | Rbf


@dataclass(frozen=True, eq=False)
class PolynomialSurface:
    """f(x) = w·φ(x) + b."""

    kernel: Polynomial
    w: Floats
    b: float

    def decision(self, X: ArrayLike) -> Floats:
        return self.w @ self.kernel.features(as_points(X)) + self.b

    def field(self, xs: Floats, ys: Floats) -> Floats:
        i, j, factor = self.kernel.terms
        across, up = self.kernel.powers(xs)[i], self.kernel.powers(ys)[j]
        return np.asarray((up.T * (factor * self.w)) @ across + self.b)


@dataclass(frozen=True, eq=False)
class RbfSurface:
    """f(x) = Σ βᵢK(xᵢ, x) + b over the support vectors xᵢ, where βᵢ = αᵢyᵢ."""

    kernel: Rbf
    centres: Floats
    beta: Floats
    b: float

    def decision(self, X: ArrayLike) -> Floats:
        return self.kernel.weighted_sum(self.centres, self.beta, as_points(X)) + self.b

    def field(self, xs: Floats, ys: Floats) -> Floats:
        # K is a function of x₁ times a function of x₂, so a grid of sums is a matrix product.
        total = np.full((len(ys), len(xs)), self.b)
        for first in range(0, len(self.beta), 256):
            block = slice(first, first + 256)
            across = self.kernel.between(self.centres[block].T[:1], np.array([xs], float))
            up = self.kernel.between(self.centres[block].T[1:], np.array([ys], float))
            total += (up.T * self.beta[block]) @ across
        return total
