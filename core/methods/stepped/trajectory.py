"""Fast-forward: a learner's state after any number of steps under one rule on one set of points.

The way to compute a step depends only on its number, never on what was asked before. So a checkpoint saves
time but cannot change a bit of the answer.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from ...arrays import Floats
from ...progress import report

BLOCK = 4096
"""How many steps are worked out in one go."""
CHECKPOINTS = 512
RECENT_STEPS = 8
"""So many states are kept, as a frame reads each several times."""

Kept = TypeVar("Kept")


@dataclass(eq=False)
class Trajectory(ABC):
    """It counts steps from `start`, which is the state at `global_step`."""

    start: Floats
    global_step: int
    _recent: dict[int, Floats] = field(default_factory=dict, init=False)

    def at(self, step: int) -> Floats:
        if step not in self._recent:
            remember(self._recent, step, self._compute(step), RECENT_STEPS)
        return self._recent[step]

    @abstractmethod
    def _compute(self, step: int) -> Floats: ...

    @abstractmethod
    def next_check(self, step: int) -> int:
        """The next step at which to look for divergence."""


@dataclass(eq=False)
class CheckpointedTrajectory(Trajectory):
    """The steps are taken a block at a time, from the nearest checkpoint."""

    advance: Callable[[Floats, int, int], Floats]
    """From a state, its global step and a count to the state that many steps later."""
    is_finished: Callable[[Floats], bool]
    block: int
    steps_per_epoch: int

    def __post_init__(self) -> None:
        self._spacing = 1
        self._spaced = {0: self.start}
        """By block, evenly over the whole run, for going back."""
        self._latest: dict[int, Floats] = {}
        """For playing on, when the run is so long that the others are far apart."""
        self._final: tuple[int, Floats] | None = None
        """The block from which no step changes the state, and that state. Any later step is then instant."""

    def _compute(self, step: int) -> Floats:
        blocks, rest = divmod(step, self.block)
        if self._final and blocks >= self._final[0]:
            return self._final[1]
        known = self._spaced | self._latest
        first = blocks if blocks in known else max(block for block in known if block < blocks)
        state = known[first]
        for block in range(first, blocks):
            report((block - first) / (blocks - first))
            state = self.advance(state, self.global_step + block * self.block, self.block)
            self._keep(block + 1, state)
            if self._is_final(block + 1, state):
                self._final = block + 1, state
                return state
        return self.advance(state, self.global_step + step - rest, rest) if rest else state

    def next_check(self, step: int) -> int:
        return step + self.block

    def _is_final(self, block: int, state: Floats) -> bool:
        """Finding out reads all the points, so it is done only each time the run doubles in length."""
        is_due = block.bit_count() == 1 and block * self.block >= self.steps_per_epoch
        return is_due and self.is_finished(state)

    def _keep(self, block: int, state: Floats) -> None:
        remember(self._latest, block, state, CHECKPOINTS)
        if block % self._spacing == 0:
            self._spaced[block] = state
        if len(self._spaced) > CHECKPOINTS:
            self._spacing *= 2
            self._spaced = {at: kept for at, kept in self._spaced.items() if at % self._spacing == 0}


def remember(cache: dict[int, Kept], key: int, value: Kept, most: int) -> None:
    """The oldest entry makes room."""
    cache[key] = value
    if len(cache) > most:
        del cache[next(iter(cache))]
