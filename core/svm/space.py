"""What the solver needs from a kernel."""

from typing import Protocol

from ..arrays import Floats, Indices, Mask
from ..classifiers import Line, Surface
from .kernels import Kernel, RbfSurface
from .problem import Problem
from .series import SeriesSurface


class Face(Protocol):
    """The dual problem over a few rows, with every other β held. Its `beta` is those rows' alone."""

    def step(self, beta: Floats, free: Mask) -> tuple[Floats, bool]:
        """The change of β[free] that puts those points on their margins and makes Σβ = 0, and False.

        If no w can do that: a direction in which the dual objective rises without end, and True.
        """

    def objective(self, beta: Floats) -> float:
        """The dual objective, up to a constant."""


class Space(Protocol):
    """The points as a kernel sees them, and g(x) = w·φ(x), which is f(x) without b."""

    working_size: int
    """How many violators quadprog is given at a time."""

    @property
    def kernel(self) -> Kernel | None: ...

    def sketch(self) -> Floats | None:
        """(d, n) features that are few enough, and right enough, for a first guess; or None."""

    def assume(self, beta: Floats) -> None:
        """Start from w = Σβᵢφ(xᵢ)."""

    def recall(self, surface: Surface, rows: Indices) -> Floats:
        """(n,) an earlier fit's f at these points. Its support vectors may now be in `rows`."""

    def values(self, beta: Floats) -> Floats:
        """(n,) g at every point."""

    def rounding(self, beta: Floats) -> float:
        """About how wrong `values` may be."""

    def is_drowned(self, beta: Floats) -> bool:
        """Whether that rounding is too large to certify anything, and can only grow."""

    def local(self, rows: Indices, beta: Floats) -> tuple[Floats, Floats]:
        """The kernel matrix of those rows, and g at them."""

    def longest_walk(self, count: int) -> int:
        """How many steps a polish of that many points may take. The next round finishes a longer one."""

    def face(self, problem: Problem, rows: Indices, beta: Floats) -> Face: ...

    def squared_norm(self, beta: Floats) -> float:
        """‖w‖²."""

    def represents(self, beta: Floats, total: float) -> bool:
        """Whether w = Σβᵢφ(xᵢ) to rounding. `total` is Σα."""

    def surface(self, beta: Floats, b: float, stretch: float) -> Line | SeriesSurface | RbfSurface:
        """stretch·(g + b), in the user's own coordinates."""

    def surface_rounding(self, beta: Floats, b: float) -> float:
        """About how wrong that surface may be at the points."""
