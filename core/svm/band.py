"""Cholesky's factorisation of an RBF kernel matrix, without its zeros.

With the points in order along an axis, each is too far from all but its neighbours for K to count.
So the matrix is a band, and so is its factor L.
"""

import math

import numpy as np

from ..arrays import Floats
from ..progress import report
from .lattice import gaussians

BLOCK = 64

LEAST_RIDGE = 1e-11
"""Keeps the matrix positive definite in spite of rounding. It only slows a step, so it biases nothing."""


class Band:
    """Solves (K + ridge·I)·x = wanted."""

    def __init__(self, gamma: float, X: Floats, ridge: float) -> None:
        self.gamma, self.ridge = gamma, max(ridge, LEAST_RIDGE)
        reach = math.sqrt(math.log(max(1e7 / self.ridge, 1e7)) / gamma) if ridge else math.sqrt(33 / gamma)
        layouts = []
        for x in X.T:
            order = x.argsort()
            lasts = np.minimum(np.arange(BLOCK, len(x) + BLOCK, BLOCK), len(x)) - 1
            ends = x[order].searchsorted(x[order[lasts]] + reach, side="right")
            layouts.append((BLOCK * int((ends - lasts + BLOCK).sum()), order, ends))
        self.size, self.order, self.ends = min(layouts, key=lambda layout: layout[0])
        self.columns = X[self.order].T.copy()
        self.blocks: list[tuple[int, int, Floats, Floats]] = []
        """For each block of columns of L: its first and last row, its top square inverted, and the rest."""

    def _factorise(self) -> None:
        for first, end in zip(range(0, len(self.order), BLOCK), self.ends.tolist(), strict=True):
            report()
            panel = gaussians(self.gamma, self.columns[:, first:end], self.columns[:, first : first + BLOCK])
            width = panel.shape[1]
            panel[:width] += self.ridge * np.eye(width)
            for earlier, earlier_end, _, below in reversed(self.blocks):
                if earlier_end <= first:
                    break
                shared = below[first - earlier - BLOCK :]
                panel[: len(shared), : len(shared)] -= shared @ shared[:width].T
            inverse = np.asarray(np.linalg.inv(np.linalg.cholesky(panel[:width])), float)
            self.blocks.append((first, end, inverse, panel[width:] @ inverse.T))

    def solve(self, wanted: Floats) -> Floats:
        """`wanted` is (n, k), one column for each right-hand side."""
        if not self.blocks:
            self._factorise()
        x = wanted[self.order]
        for first, end, inverse, below in self.blocks:
            top = slice(first, first + BLOCK)
            x[top] = inverse @ x[top]
            x[top.stop : end] -= below @ x[top]
        for first, end, inverse, below in reversed(self.blocks):
            top = slice(first, first + BLOCK)
            x[top] = inverse.T @ (x[top] - below.T @ x[top.stop : end])
        solution: Floats = np.empty_like(x)
        solution[self.order] = x
        return solution
