"""The one dual problem behind all three margins.

    maximise  Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ) − ½ ridge Σαᵢ²   with  Σαᵢyᵢ = 0  and  0 ≤ αᵢ ≤ upper

The solver works with βᵢ = αᵢyᵢ, so that f(x) = g(x) + b with g(x) = Σ βᵢK(xᵢ, x).
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices

Margin = Literal["hard", "l1", "l2"]

EPSILON = float(np.finfo(np.float64).eps)


class NotSeparable(ValueError):
    """A hard margin is impossible."""


class NotCertified(RuntimeError):
    """No answer could be proved optimal."""


@dataclass(frozen=True, eq=False)
class Problem:
    y: Floats
    margin: Margin
    C: float

    @cached_property
    def signs(self) -> NDArray[np.int8]:
        """y in single bytes, whose products are several times quicker."""
        return self.y.astype(np.int8)

    @property
    def upper(self) -> float:
        return self.C if self.margin == "l1" else math.inf

    @property
    def ridge(self) -> float:
        return 0.5 / self.C if self.margin == "l2" else 0.0

    def bounds(self, rows: Indices) -> tuple[Floats, Floats]:
        """The least and the most that β may be."""
        far = self.y[rows] * self.upper
        return np.minimum(far, 0), np.maximum(far, 0)

    def noise(self, beta: Floats) -> float:
        """An α this near to a bound is at that bound, as far as the rounding of Σα can tell."""
        return 16 * EPSILON * float(beta @ self.y)

    def penalty(self, slack: Floats) -> float:
        """What the primal objective adds to ½‖w‖²."""
        if self.margin == "hard":
            return 0.0
        return self.C * float(slack.sum() if self.margin == "l1" else slack @ slack)
