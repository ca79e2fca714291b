"""The perceptron as a stepped learner, and its entry in the list of methods."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...classifiers import FIT_ERROR, zeroed
from ...notation import by_error
from ...result import Readout
from ...text import counted, number
from ..base import MinimisedLoss
from ..least_squares import chunks
from ..stepped import Learner, RunState, RunStatus, Wording, stepped_method
from ..stepped.state import step_formulas
from ..stepped.trajectory import Trajectory
from . import fast, rule
from .scikit import scikit_model


class Perceptron(Learner):
    wording = Wording(
        cost_name="Criterion J",
        step_formulas=step_formulas("e_p", "e_p"),
        cost_formula=by_error(r"J=\sum_p e_p\,f(\mathbf{x}_p)", r"J=-\sum_p e_p\,f(\mathbf{x}_p)"),
        error_formula=r"e_p=",
        error_working=by_error("y = {y}: f is wrong, so e = −y", "y = {y}: f is wrong, so e = y"),
        no_error_working="y = {y}: f is right, so nothing moves",
        batch_error=by_error(
            "Here eₚ is −y at a point that is wrong, and 0 at any other.",
            "Here eₚ is y at a point that is wrong, and 0 at any other.",
        ),
    )
    most_epochs = 100_000
    stops_when_converged = True
    is_perceptron = True

    def online_step(self, state: Floats, x: Floats, y: Floats, rate: float) -> Floats:
        return rule.step(state, x[np.newaxis], y[np.newaxis], rate, self._tolerance(state), self._noise)

    def batch_step(self, state: Floats, rate: float) -> Floats:
        return rule.step(state, *self._batch, rate, self._tolerance(state), self._noise)

    def fast_forward(self, state: Floats, global_step: int, rates: Floats) -> Floats:
        problem = self.problem
        if not problem.is_online:
            return self.steps(state, global_step, rates)
        rows = problem.rows(global_step, len(rates))
        X = problem.inputs(rows)
        gains = self.gains(rates, X).tolist()
        if len(state) == 1:
            return fast.two_classes(state, X * problem.teachers(rows), gains, self._tolerance_of, self._noise)
        labels = problem.data.y[rows].tolist()
        return fast.many_classes(state, X, labels, gains, self._tolerance_of, self._noise)

    def cost(self, state: Floats) -> float:
        """The perceptron criterion, Σₚ eₚ·f(xₚ)."""
        return float(sum(np.sum(e * f) for f, e in self._evaluate_all(state)))

    def status(self, state: Floats, trajectory: Trajectory, step: int) -> RunStatus:
        return "converged" if self.is_finished(state) else "running"

    def is_finished(self, state: Floats) -> bool:
        return not any(e.any() for _, e in self._evaluate_all(state))

    @staticmethod
    def errors(f: Floats, Y: Floats) -> Floats:
        return rule.errors(f, Y, 0)

    def outputs_and_errors(self, state: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        f, e = self._evaluate(state, x[np.newaxis], y[np.newaxis])
        return f[0], e[0]

    def gradient(self, old: Floats, new: Floats, rate: float) -> Floats:
        e = np.vstack([e for _, e in self._evaluate_all(old)])
        return rule.gradient(e, self._batch[0], self._noise)

    @cached_property
    def unit(self) -> float:
        """What a typical update adds to f."""
        problem = self.problem
        if problem.is_normalised:
            return self.rate
        size = (1.0, 1.0) if problem.rule.standardise else problem.extent.size
        return self.rate * (problem.rule.bias + size[0] ** 2 + size[1] ** 2)

    @cached_property
    def _batch(self) -> tuple[Floats, Floats]:
        return self.problem.inputs(slice(None)), self.problem.teachers(slice(None))

    def _evaluate(self, state: Floats, X: Floats, T: Floats) -> tuple[Floats, Floats]:
        """f without its rounding noise, and e."""
        f, tolerance = rule.outputs(state, X), self._tolerance(state)
        return zeroed(f, tolerance), rule.errors(f, T, tolerance)

    def _evaluate_all(self, state: Floats) -> Iterator[tuple[Floats, Floats]]:
        X, T = self._batch
        return (self._evaluate(state, X[rows], T[rows]) for rows in chunks(len(X)))

    @property
    def _noise(self) -> float:
        return FIT_ERROR if self.problem.rule.rounds_ties else 0.0

    def _tolerance(self, state: Floats) -> float:
        return max(self._tolerance_of(*row) for row in state.tolist())

    @cached_property
    def _tolerance_of(self) -> fast.Tolerance:
        """The tolerance with which the classifier counts errors."""
        problem = self.problem
        if not problem.rule.rounds_ties:
            return lambda w0, w1, w2: 0.0
        (mean1, mean2), (scale1, scale2) = problem.mean.tolist(), problem.scale.tolist()
        tolerance, unit = problem.extent.tolerance, self.unit

        def in_user_units(w0: float, w1: float, w2: float) -> float:
            w1, w2 = w1 / scale1, w2 / scale2
            return tolerance(w0 - (w1 * mean1 + w2 * mean2), w1, w2, unit)

        return in_user_units

    @staticmethod
    def sentence(state: RunState) -> str:
        errors, steps = counted(state.errors, "error"), counted(state.step, "step")
        if state.status == "converged":
            return f"Converged: {errors} after {steps}."
        doubt = " The perceptron stops only if a line separates the classes." if state.epoch >= 50 else ""
        return f"Learning: {errors} after {steps}.{doubt}"

    @staticmethod
    def not_converged(state: RunState) -> str:
        return (
            f"The run has not converged after {counted(state.step, 'step')}. The perceptron stops only if a "
            "line separates the classes. Give --epochs to stop at a set point."
        )

    @staticmethod
    def cost_readouts(state: RunState) -> tuple[Readout, ...]:
        meaning = "The perceptron criterion: the sum of −y·f(x) over the misclassified points"
        return (Readout("cost", state.wording.cost_name, number(state.cost), meaning),)


PERCEPTRON = stepped_method(
    "perceptron",
    "Perceptron",
    "Step only on misclassified points, until there are none",
    Perceptron,
    scikit_model=scikit_model,
    loss=lambda settings: MinimisedLoss(
        "perceptron",
        "The perceptron's loss is 0 for every point on its own side.",
    ),
)
