"""A run of one of the SVM's stepped solvers, as a small frozen value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from ...arrays import as_positive, as_whole
from ...dataset import Dataset
from ..runs import SteppedRun, checked_step
from ..stepped.order import checked_order, renumbered_order

SolverKey = Literal["quadprog", "smo", "sgd"]
SOLVER_NAMES = {"smo": "SMO", "sgd": "SGD"}


@dataclass(frozen=True)
class SvmRun(SteppedRun):
    """It starts from zero. On other points or with other settings, the same number of steps is taken anew."""

    logs_edits = False

    step: int = 0
    chosen: tuple[tuple[int, ...], ...] = ()
    """The user's choices: a step, then the rows that take the next one. Two for SMO, one for the descent."""
    rate: float | None = None
    """For the descent. With a rate the rule is the plain one: raw inputs, listed order and this fixed ρ."""
    order: tuple[int, ...] = ()
    """For the descent, the rows that come first in each epoch."""
    seed: int = 0
    """Of the shuffled order."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "step", checked_step(self.step))
        object.__setattr__(self, "seed", as_whole(self.seed, "The seed"))
        object.__setattr__(self, "order", checked_order(self.order))
        object.__setattr__(self, "chosen", tuple(map(tuple, self.chosen)))
        if self.rate is not None:
            object.__setattr__(self, "rate", as_positive(self.rate, "The rate"))
        if any(len(each) < 2 or min(each) < 0 for each in self.chosen):
            raise ValueError("A choice in a run is a step followed by rows, and none is below 0.")

    def at(self, step: int) -> "SvmRun":
        return replace(self, step=step)

    def reset(self) -> "SvmRun":
        return replace(self, step=0, chosen=())

    def presenting(self, *rows: int) -> "SvmRun":
        """Choices at later steps are dropped."""
        earlier = (each for each in self.chosen if each[0] < self.step)
        return replace(self, chosen=(*earlier, (self.step, *rows)))

    def after_edit(self, old: Dataset, new: Dataset) -> "SvmRun":
        """Once points are added or removed, the chosen rows may be other points."""
        return replace(self, chosen=()) if self.chosen and len(old) != len(new) else self

    def renumbered(self, new_row: Callable[[int], int | None]) -> "SvmRun":
        return replace(self, order=renumbered_order(self.order, new_row)) if self.order else self

    def with_automatic_rate(self) -> "SvmRun":
        return replace(self, rate=None)
