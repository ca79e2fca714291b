"""What a stepped method supplies. The run, its log, replay and checkpoints are shared."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...arrays import Floats
from ...classifiers import ArgmaxClassifier, BinaryClassifier, Line, two_class
from ...result import Readout
from ..least_squares import SMALLEST_SIZE, QuadraticCost
from .problem import Problem, squared_norms
from .run import SavedRate
from .state import RunState, RunStatus, Wording
from .trajectory import BLOCK, CheckpointedTrajectory, Trajectory

DECAY_EPOCHS = 10
"""A decaying rate is ρ / (1 + epochs / DECAY_EPOCHS)."""


def annealed_rates(rate: float, annealing_steps: float, step: int, count: int) -> Floats:
    """ρ / (1 + steps/τ) to three figures, so that the rate on the screen is exactly the one used."""
    rates = rate / (1 + (step + np.arange(count)) / annealing_steps)
    shift = 10 ** (2 - np.floor(np.log10(rates)))
    return np.asarray(np.rint(rates * shift) / shift)


class Learner(ABC):
    """One rule on one set of points. Its methods are pure functions of a state, which is one array.

    The state is the (k, 3) internal weights. With momentum it is (k, 6): the weights, then their last change.
    """

    wording: ClassVar[Wording]
    most_epochs: ClassVar[int | None] = None
    """After this many, the command line stops waiting for convergence."""
    stops_when_converged: ClassVar[bool] = False
    """Once it has converged, no step changes the state."""
    is_perceptron: ClassVar[bool] = False
    """Its e and J are the perceptron's, so it has fractions and a region of solutions in weight space."""
    quadratic: QuadraticCost | None = None
    """If its J is the squared error. The views then show the optimum, elliptic contours and residuals."""
    condition = 1.0
    """The condition number of that J."""

    def __init__(self, problem: Problem, saved: SavedRate | None = None) -> None:
        self.problem, self._saved = problem, saved
        self.step_reads_all_points = not problem.is_online
        """Such steps are slow, so each one is fast-forwarded, and checkpoints are close together."""

    # The steps

    @abstractmethod
    def online_step(self, state: Floats, x: Floats, y: Floats, rate: float) -> Floats: ...

    @abstractmethod
    def batch_step(self, state: Floats, rate: float) -> Floats: ...

    def steps(self, state: Floats, global_step: int, rates: Floats) -> Floats:
        """One step at each of `rates`, by the textbook's rule."""
        if self.problem.is_online:
            rows = self.problem.rows(global_step, len(rates))
            X, Y = self.problem.inputs(rows), self.problem.teachers(rows)
            for x, y, rate in zip(X, Y, self.gains(rates, X).tolist(), strict=True):
                state = self.online_step(state, x, y, rate)
        else:
            for rate in rates.tolist():
                state = self.batch_step(state, rate)
        return state

    def fast_forward(self, state: Floats, global_step: int, rates: Floats) -> Floats:
        """The same as `steps`, to rounding. Override it if there is a quicker way."""
        return self.steps(state, global_step, rates)

    def trajectory(self, start: Floats, global_step: int, decay_from: int) -> Trajectory:
        def advance(state: Floats, first: int, count: int) -> Floats:
            return self.fast_forward(state, first, self.rates(first, count, decay_from))

        work = len(self.problem.data) + 256 if self.step_reads_all_points else 1
        block, period = max(BLOCK // work, 1), self.problem.steps_per_epoch
        return CheckpointedTrajectory(start, global_step, advance, self.is_finished, block, period)

    # The state

    def initial_state(self, weights: Floats, previous: Floats) -> Floats:
        """From the weights now and one step ago, in the user's units."""
        state = self.problem.to_internal(weights)
        if not self.problem.mu:
            return state
        return np.hstack([state, self.problem.to_internal(weights - previous)])

    def weights(self, state: Floats) -> Floats:
        """(k, 3) in the user's units."""
        return self.problem.to_user(state[:, :3])

    def classifier(self, weights: Floats) -> BinaryClassifier | ArgmaxClassifier:
        """From weights in the user's units. Its lines are f − threshold."""
        lines = [Line.of(row[1:], row[0] - self.problem.rule.threshold) for row in weights]
        if self.problem.data.is_two_class:
            return two_class(lines[0], self.problem.data, self.unit)
        return ArgmaxClassifier.of(dict(enumerate(lines)), self.problem.data, self.unit)

    @property
    def unit(self) -> float:
        """The size beside which f is 0 to rounding."""
        return self.problem.half_gap

    @abstractmethod
    def cost(self, state: Floats) -> float: ...

    def growth(self, state: Floats, start: Floats) -> float:
        """J over that of `start`, or over J with every f wrong by 1 if that is more."""
        return self.cost(state) / max(self.cost(start), len(self.problem.data) * len(start) / 2)

    @abstractmethod
    def status(self, state: Floats, trajectory: Trajectory, step: int) -> RunStatus:
        """Whether it is running, has converged or is circling. `state` is the one at `step`."""

    def is_finished(self, state: Floats) -> bool:
        """Whether no further step can change the state."""
        return False

    # The working of one step

    @staticmethod
    @abstractmethod
    def errors(f: Floats, Y: Floats) -> Floats:
        """(n, k) e with no allowance for rounding. For Widrow-Hoff and the perceptron, also in fractions."""

    @abstractmethod
    def outputs_and_errors(self, state: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """(k,) f at one input x̃, and e in w̃ ← w̃ − ρ e x̃."""

    @abstractmethod
    def gradient(self, old: Floats, new: Floats, rate: float) -> Floats:
        """(k, 3) what the rate multiplied in the batch step from `old` to `new`."""

    # The rate

    @property
    def rate_limit(self) -> float | None:
        """Below this rate the weights cannot diverge. None if that is so at any rate."""
        return None

    @property
    def is_stable(self) -> bool:
        return self.rate_limit is None or self.rate < self.rate_limit

    def default_rate(self) -> float:
        return 1.0

    def default_annealing_steps(self) -> float:
        return float(self.problem.steps_per_epoch)

    @cached_property
    def stable_rate(self) -> float:
        return self._saved.rate if self._saved else self.default_rate()

    @cached_property
    def annealing_steps(self) -> float | None:
        """τ in ρ / (1 + steps/τ), or None if the rate is not annealed."""
        if not self.problem.is_annealed:
            return None
        return (self._saved and self._saved.annealing_steps) or self.default_annealing_steps()

    @cached_property
    def rate(self) -> float:
        return self.problem.rule.rate or self.stable_rate

    def rates(self, global_step: int, count: int, decay_from: int) -> Floats:
        """ρ for each of `count` steps from `global_step` on.

        `decay_from` is the epoch in which a decay began, or the global step at which annealing did.
        """
        if self.annealing_steps:
            return annealed_rates(self.rate, self.annealing_steps, global_step - decay_from, count)
        if not self.problem.is_decaying:
            return np.full(count, self.rate)
        epochs = (global_step + np.arange(count)) // self.problem.steps_per_epoch - decay_from
        return self.rate / (1 + epochs / DECAY_EPOCHS)

    def gains(self, rates: Floats, inputs: Floats) -> Floats:
        """What multiplies error·x̃ in each online step: ρ, or ρ/‖x̃‖² if normalised."""
        if not self.problem.is_normalised:
            return rates
        squares = squared_norms(inputs)
        return np.asarray(rates / np.where(squares > SMALLEST_SIZE**2, squares, np.inf))

    # The result

    @staticmethod
    @abstractmethod
    def sentence(state: RunState) -> str:
        """For a run that has begun and has not diverged."""

    @staticmethod
    @abstractmethod
    def not_converged(state: RunState) -> str:
        """The command line's message when it stops waiting."""

    @staticmethod
    @abstractmethod
    def cost_readouts(state: RunState) -> tuple[Readout, ...]: ...
