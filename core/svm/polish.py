"""Turn quadprog's nearly exact answer into an exact one, by solving its equalities directly."""

import numpy as np

from ..arrays import Floats, Indices
from ..progress import report
from .problem import NotSeparable, Problem
from .space import Face, Space

MANY = 4
"""From this many α out of bounds at once, a leap is tried before the walk."""

MOST_LEAPS = 25


def polish(problem: Problem, space: Space, beta: Floats, rows: Indices) -> None:
    """Put the points in `rows` on their margins. One whose α meets a bound on the way stays at it."""
    face = space.face(problem, rows, beta)
    y = problem.y.take(rows)
    alpha = beta.take(rows) * y
    noise = problem.noise(beta)
    beta[rows] = _walk(face, y, alpha, problem.upper, noise, space.longest_walk(len(rows))) * y


def _walk(face: Face, y: Floats, alpha: Floats, upper: float, noise: float, turns: int) -> Floats:
    """Go towards the solution of the equalities, as far as the first bound, and repeat without that α."""
    free = np.ones(len(y), bool)
    for turn in range(turns):
        report()
        step, endless = face.step(alpha * y, free)
        step *= y
        if endless:
            step[np.abs(step) < 1e-13 * np.abs(step).max()] = 0
        else:
            target = alpha + step
            outside = _outside(target, upper, noise)
            if not len(outside):
                return _snapped(target, upper, noise)
            if turn == 0 and len(outside) >= (2 if len(y) > 500 else MANY):
                landed = _leap(face, y, target, upper, noise)
                if landed is not None and face.objective(landed * y) > face.objective(alpha * y):
                    return landed
        moving = (step != 0).nonzero()[0]
        bound = np.where(step[moving] > 0, upper, 0.0)
        reach = (bound - alpha[moving]) / step[moving]
        length = reach.min()
        if length == np.inf:
            # The step's weights make one point that lies in the convex hulls of both classes.
            raise NotSeparable("The classes cannot be separated, so a hard margin is impossible.")
        alpha = (alpha + length * step).clip(0, upper)
        # Copies of one point arrive together. One α must stay free, to keep Σβ = 0.
        arrived = (reach <= length * (1 + 1e-14)).nonzero()[0][: np.count_nonzero(free) - 1]
        if not len(arrived):
            break
        alpha[moving[arrived]], free[moving[arrived]] = bound[arrived], False
    return alpha


def _leap(face: Face, y: Floats, target: Floats, upper: float, noise: float) -> Floats | None:
    """Hold every α that is out of bounds, all at once. Quick, but it may land lower than it began."""
    free = np.ones(len(y), bool)
    for _ in range(MOST_LEAPS):
        report()
        outside = _outside(target, upper, noise)
        if not len(outside):
            return _snapped(target, upper, noise)
        free[outside] = False
        if not free.any():
            break
        target = target.clip(0, upper)
        step, endless = face.step(target * y, free)
        if endless:
            break
        target += step * y
    return None


def _outside(alpha: Floats, upper: float, noise: float) -> Indices:
    return ((alpha < -noise) | (alpha > upper + noise)).nonzero()[0]


def _snapped(alpha: Floats, upper: float, noise: float) -> Floats:
    """An α within rounding of a bound is at that bound."""
    alpha[alpha < noise] = 0
    alpha[alpha > upper - noise] = upper
    return alpha
