"""The L1 dual for one C after another, on a kernel matrix that is computed once. For cross-validation.

In terms of aᵢ = αᵢyᵢ/C, the dual is

    minimise ½ aᵀKa − yᵀa/C   subject to   Σaᵢ = 0  and  lowᵢ ≤ aᵢ ≤ highᵢ

The bounds do not depend on C, so each solution is a feasible start for the next. The method is the primal
active-set method, with one Cholesky factorisation for each round. It is the method of fallback.py, written
again because a map takes thousands of small steps, and that code would take 1.7 times as long over them.
"""

import numpy as np

from ....arrays import Floats, Indices
from ....progress import report
from .low_rank import LEAST_RIDGE

TOLERANCE = 1e-8
"""The largest violation of a KKT condition. The margins are at f = ±1."""
TINY = 1e-200
MOST_ROUNDS = 500
MOST_PAIRS = 24


class MatrixPath:
    def __init__(self, K: Floats, y: Floats, weights: Floats) -> None:
        """`weights` has the weight of each point's class."""
        self.K, self.y = K, y
        self.low, self.high = np.minimum(y * weights, 0), np.maximum(y * weights, 0)
        self.a = np.zeros(len(y))

    def solve(self, C: float) -> tuple[Floats, float] | None:
        """αᵢyᵢ and b, if they meet the KKT conditions at every point."""
        a, low, high = self.a, self.low, self.high
        if C * np.abs(a).sum() * np.finfo(float).eps > TOLERANCE:
            return None
        residual = self.y / C - self.K @ a
        while self._exchange(residual, TOLERANCE / C) > 1:
            report()
        free = (a > low) & (a < high)
        for _ in range(MOST_ROUNDS):
            report()
            if len(rows := free.nonzero()[0]):
                if (moved := self._minimised(rows, K := self.K[rows], residual[rows])) is None:
                    return None
                residual -= (moved - a[rows]) @ K
                a[rows] = moved
            # The KKT conditions: b/C is no less than the residual where a can rise, and the reverse.
            can_rise, can_fall = a < high, a > low
            least, most = np.where(can_rise, residual, -np.inf), np.where(can_fall, residual, np.inf)
            pair = [least.argmax(), most.argmin()]
            middle = (least[pair[0]] + most[pair[1]]) / 2
            if C * (least[pair[0]] - most[pair[1]]) <= TOLERANCE:
                return C * a, float(C * middle)
            free = can_rise & can_fall
            if count := np.count_nonzero(free):
                level = residual[free].sum() / count
                violation = np.maximum(least - level, level - most)
                worst = violation.argpartition(-(size := 1 + count // 8))[-size:]
                free[worst[C * violation[worst] > TOLERANCE / 2]] = True
            free[pair] = True
        return None

    def _exchange(self, residual: Floats, tolerance: float) -> int:
        """Move the worst pairs of violators from one bound to the other, as many as is best.

        A round would move only a few of them. It updates `residual`, and returns how many pairs moved.
        """
        a, room = self.a, self.high - self.low
        up, down = (a == self.low).nonzero()[0], (a == self.high).nonzero()[0]
        count = min(len(up), len(down), MOST_PAIRS)
        up, down = up[(-residual[up]).argsort()[:count]], down[residual[down].argsort()[:count]]
        count = int(np.count_nonzero(residual[up] - residual[down] > tolerance))
        if count < 2:
            return 0
        up, down = up[:count], down[:count]
        size = np.minimum(room[up], room[down])
        effects = (self.K[up] - self.K[down]) * size[:, np.newaxis]
        between = (effects[:, up] - effects[:, down]) * size
        # What each pair gains in the objective, once the pairs before it have moved.
        gains = size * (residual[up] - residual[down]) - np.triu(between).sum(axis=0) + between.diagonal() / 2
        count = int(np.append(0, (gains - tolerance * size).cumsum()).argmax())
        a[up[:count]] += size[:count]
        a[down[:count]] -= size[:count]
        residual -= effects[:count].sum(axis=0)
        return count

    def _minimised(self, rows: Indices, K: Floats, residual: Floats) -> Floats | None:
        """a[rows] at the minimum over those rows. An entry that meets a bound on the way stays there."""
        from scipy.linalg.blas import dtrsv
        from scipy.linalg.lapack import dposv

        a, low, high, size = self.a[rows], self.low[rows], self.high[rows], len(rows)
        matrix, sides = K.take(rows, axis=1), np.ones((2, size))
        matrix.flat[:: size + 1] += LEAST_RIDGE
        sides[0] = residual
        factor, solved, failed = dposv(matrix.T, sides.T, lower=True, overwrite_a=True, overwrite_b=True)
        if failed:
            return None
        # A multiple of K⁻¹1 is taken from each solution, which keeps Σa = 0.
        for_b = solved[:, 1] / solved[:, 1].sum()
        step = solved[:, 0] - (solved[:, 0].sum() + self.a.sum()) * for_b
        updates, moving, unit = np.empty((size, size)), np.ones(size), np.zeros(size)
        for held in range(size - 1):
            bound = np.where(step > 0, high, low)
            # The share of the step at which each entry meets its bound. One that is still never does.
            reach = (np.abs(bound - a) + TINY) / (np.abs(step) + TINY)
            if (length := reach[first := reach.argmin()]) >= 1:
                a += step
                break
            a += length * step
            step *= 1 - length
            a[first], moving[first] = bound[first], 0
            # Holding one more entry changes the inverse by a matrix of rank one.
            unit[first] = 1
            column = dtrsv(factor, dtrsv(factor, unit, lower=True), lower=True, trans=True)
            unit[first] = 0
            column -= column.sum() * for_b + updates[:held, first] @ updates[:held]
            if not column[first] > 0:
                break
            updates[held] = column / column[first] ** 0.5
            step -= column * (step[first] / column[first])
            step *= moving
        # An entry within rounding of a bound is at it, or b would not be the middle of its range.
        rounding = 1e-12 * np.abs(a).max()
        return np.where(a <= low + rounding, low, np.where(a >= high - rounding, high, a))
