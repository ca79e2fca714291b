"""The perceptron rule: a point moves the weights only if it is not strictly on its own side."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from .least_squares import chunks
from .problem import Problem


def outputs(inputs: Floats, weights: Floats) -> Floats:
    """(m, k) g, added up in the order of the loops below, so that both see the same ties."""
    return np.asarray(sum(weights[:, [i]] * inputs[:, i] for i in range(3))).T


def errors(g: Floats, teachers: Floats) -> Floats:
    """(m, k) e in w̃ ← w̃ − ρ e x̃: 0 for a point that is right.

    For a wrong point it is −t with two classes. With more, it is −1 for the point's own class and +1 for the
    strongest rival.
    """
    if g.shape[1] == 1:
        return np.where(teachers * g <= 0, -teachers, 0.0)
    is_own = teachers > 0
    rivals = np.where(is_own, -np.inf, g)
    is_rival = rivals.argmax(axis=1)[:, np.newaxis] == np.arange(g.shape[1])
    is_wrong = g[is_own] <= rivals.max(axis=1)
    return np.where(is_wrong[:, np.newaxis], 1.0 * is_rival - is_own, 0.0)


def gradient(problem: Problem, weights: Floats) -> Floats:
    """(k, 3) Σₚ eₚ x̃ₚ."""
    return np.asarray(sum((e.T @ x for x, _, e in _survey(problem, weights)), np.zeros_like(weights)))


def criterion(problem: Problem, weights: Floats) -> float:
    """Σₚ eₚ·g(xₚ): how far the wrong points are from being right."""
    return float(sum(np.sum(e * g) for _, g, e in _survey(problem, weights)))


def is_finished(problem: Problem, weights: Floats) -> bool:
    return not any(e.any() for _, _, e in _survey(problem, weights))


def _survey(problem: Problem, weights: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """x̃, g and e of all the points, a chunk at a time."""
    for rows in chunks(len(problem.data)):
        inputs = problem.inputs(rows)
        g = outputs(inputs, weights)
        yield inputs, g, errors(g, problem.teachers(rows))


def take_steps(problem: Problem, weights: Floats, tick: int, rates: Floats) -> Floats:
    """The weights after one step at each of `rates`, from `tick` on."""
    if not problem.is_online:
        for rate in rates:
            weights = weights - rate * gradient(problem, weights)
        return weights
    rows = problem.rows(tick, len(rates))
    inputs = problem.inputs(rows)
    gains = problem.gains(rates, inputs).tolist()
    if len(weights) == 1:
        return _two_classes(weights, inputs * problem.teachers(rows), gains)
    return _many_classes(weights, inputs, problem.data.y[rows].tolist(), gains)


def _two_classes(weights: Floats, signed_inputs: Floats, gains: list[float]) -> Floats:
    w0, w1, w2 = weights[0].tolist()
    for x0, x1, x2, gain in zip(*signed_inputs.T.tolist(), gains, strict=True):
        if w0 * x0 + w1 * x1 + w2 * x2 <= 0:
            w0, w1, w2 = w0 + gain * x0, w1 + gain * x1, w2 + gain * x2
    return np.array([[w0, w1, w2]])


def _many_classes(weights: Floats, inputs: Floats, labels: list[int], gains: list[float]) -> Floats:
    rows = weights.tolist()
    for x0, x1, x2, label, gain in zip(*inputs.T.tolist(), labels, gains, strict=True):
        g = [w0 * x0 + w1 * x1 + w2 * x2 for w0, w1, w2 in rows]
        own, g[label] = g[label], -np.inf
        if own <= (rival := max(g)):
            for row, pull in ((label, gain), (g.index(rival), -gain)):
                w0, w1, w2 = rows[row]
                rows[row] = [w0 + pull * x0, w1 + pull * x1, w2 + pull * x2]
    return np.array(rows)
