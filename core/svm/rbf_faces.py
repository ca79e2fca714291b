"""The RBF kernel's equalities, g(xᵢ) + b + ridge·βᵢ = yᵢ for the free points and Σβ = 0, solved three ways.

No face holds a matrix of all pairs unless it is small, so memory does not grow as n².
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask
from ..progress import report
from .band import Band
from .kernels import Rbf
from .lattice import Lattice

MOST_FORCED = 200
MOST_ITERATIONS = 300


class Equalities:
    """(K + ridge·I)·δ + b = residual and Σδ = −excess, for the change δ of β from `start`."""

    def __init__(
        self, kernel: Rbf, X: Floats, ridge: float, start: Floats, residual: Floats, excess: float
    ) -> None:
        self.kernel, self.X, self.ridge = kernel, X, ridge
        self.start, self.residual, self.excess = start, residual, excess

    @cached_property
    def _lattice(self) -> Lattice:
        return Lattice(self.kernel.gamma, self.X)

    def times(self, change: Floats) -> Floats:
        """(K + ridge·I)·change."""
        rows = (change != 0).nonzero()[0]
        if self._lattice.is_quicker(len(rows) * len(change)):
            return self._lattice.weighted_sum(change) + self.ridge * change
        return self.kernel.weighted_sum(self.X[rows], change[rows], self.X) + self.ridge * change

    def objective(self, beta: Floats) -> float:
        change = beta - self.start
        return float(change @ (self.residual - self.times(change) / 2))


class SmallFace:
    """One dense linear system in δ and b."""

    def __init__(self, equalities: Equalities) -> None:
        self.equalities, self.objective = equalities, equalities.objective
        columns = equalities.X.T.copy()
        self.system = np.ones((columns.shape[1] + 1,) * 2)
        self.system[:-1, :-1] = equalities.kernel.between(columns, columns)
        # The 1e-14 makes copies of a point solvable. It only slows a step, so it biases nothing.
        self.system.flat[:: len(self.system) + 1] += equalities.ridge + 1e-14
        self.system[-1, -1] = 0
        self.wanted = np.append(equalities.residual, -equalities.excess)

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        wanted = self.wanted - (beta - self.equalities.start) @ self.system[:-1]
        rows, step = np.append(free, True).nonzero()[0], np.zeros(len(wanted))
        step[rows] = np.linalg.solve(self.system[rows].take(rows, axis=1), wanted[rows])
        return step[:-1], False


class BandedFace:
    """Factorises once. Σδ, and each β held since, is then forced into place by a Lagrange multiplier."""

    def __init__(self, equalities: Equalities, band: Band) -> None:
        self.equalities, self.objective = equalities, equalities.objective
        self._begin(band, np.ones(len(equalities.X), bool), equalities.start)

    def _begin(self, band: Band, free: Mask, beta: Floats) -> None:
        self.band, self.unknown, self.origin = band, free.copy(), beta[free]
        change = beta - self.equalities.start
        residual = (self.equalities.residual - self.equalities.times(change))[free]
        self.excess = self.equalities.excess + change.sum()
        both = band.solve(np.column_stack([residual, np.ones(len(residual))]))
        self.unforced, self.responses = both[:, 0], both[:, 1:].T
        self.forced: list[int] = []

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        if (free & ~self.unknown).any() or np.count_nonzero(self.unknown & ~free) > MOST_FORCED:
            equalities = self.equalities
            self._begin(Band(equalities.kernel.gamma, equalities.X[free], equalities.ridge), free, beta)
        held = (~free[self.unknown]).nonzero()[0]
        if new := sorted({*held.tolist()} - {*self.forced}):
            pushes = np.zeros((len(self.origin), len(new)))
            pushes[new, range(len(new))] = 1
            self.responses = np.vstack([self.responses, self.band.solve(pushes).T])
            self.forced += new
        used = np.append(True, ~free[self.unknown][self.forced])
        rows, responses = np.array(self.forced, int)[used[1:]], self.responses[used]
        change = self.unforced - (beta[self.unknown] - self.origin)
        system = np.vstack([responses.sum(axis=1), responses[:, rows].T])
        wrong = np.append(self.unforced.sum() + self.excess, change[rows])
        step = np.zeros(len(beta))
        step[self.unknown] = change - np.linalg.solve(system, wrong) @ responses
        step *= free
        excess = self.equalities.excess + (beta + step - self.equalities.start).sum()
        return step - free * (excess / np.count_nonzero(free)), False


class IterativeFace:
    """Conjugate gradients, for the thousands of free points of an L2 margin.

    A step gains four digits, and the rounds that follow gain the rest.
    """

    def __init__(self, equalities: Equalities, sketch: Floats) -> None:
        self.equalities, self.objective, self.sketch = equalities, equalities.objective, sketch
        self.sketch_products = sketch @ sketch.T + max(equalities.ridge, 1e-7) * np.eye(len(sketch))

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        count, nearly_solve = np.count_nonzero(free), self._preconditioner(free)
        equalities, change = self.equalities, beta - self.equalities.start
        step = free * (-(equalities.excess + change.sum()) / count)
        left = free * (equalities.residual - equalities.times(change + step))
        direction, before, enough = np.zeros(len(beta)), 1.0, 0.0
        for _ in range(MOST_ITERATIONS):
            report()
            left -= free * (left.sum() / count)  # What all the points have in common is b's to supply.
            size = np.abs(left).max()
            if size <= (enough := enough or 1e-4 * size):
                break
            towards = nearly_solve(left)
            product = float(left @ towards)
            direction = towards + product / before * direction
            effect = free * equalities.times(direction)
            length, before = product / (direction @ effect), product
            step += length * direction
            left -= length * effect
        return step, False

    def _preconditioner(self, free: Mask) -> Callable[[Floats], Floats]:
        """Solves the equations with the sketch in place of K, by Woodbury's identity, keeping Σβ."""
        held = self.sketch.compress(~free, axis=1)
        inverse = np.linalg.inv(self.sketch_products - held @ held.T)

        def solve(wanted: Floats) -> Floats:
            return np.asarray(free * (wanted - (inverse @ (self.sketch @ wanted)) @ self.sketch))

        for_b = solve(free.astype(float))

        def solve_with_b(wanted: Floats) -> Floats:
            change = solve(wanted)
            return np.asarray(change - for_b * (change.sum() / for_b.sum()))

        return solve_with_b
