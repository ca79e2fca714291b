"""The loop that every margin and kernel shares: choose, solve, polish, check."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..progress import report
from .features import FeatureSpace
from .problem import EPSILON, NotSeparable, Problem
from .qp import best_step
from .rbf import RbfSpace

Space = FeatureSpace | RbfSpace


@dataclass(frozen=True, eq=False)
class Check:
    """How β stands against the KKT conditions."""

    free: Indices
    residual: Floats
    """y − f(x) − ridge·β"""
    violation: Floats
    b: float
    b_interval: tuple[float, float] | None
    worst: float
    tolerance: float


def check(problem: Problem, space: Space, beta: Floats) -> Check:
    y, g = problem.y, space.values(beta)
    if problem.ridge:
        g = g + problem.ridge * beta
    alpha = beta * y
    side = (alpha == 0).view(np.int8) - (alpha == problem.upper).view(np.int8)
    free = np.flatnonzero(side == 0)
    direction = side * y
    interval = None
    rounding = space.rounding(beta) + EPSILON * bool(problem.ridge)
    if len(free):
        level = y[free[0]]
        residual = y - level
        residual -= g
        offset = residual[free].sum() / len(free)
    else:
        rising = direction > 0
        level = y[rising].max()
        residual = y - level - g
        low, high = residual[rising].max(), residual[~rising].min()
        offset = (low + high) / 2
        if high - low > 1000 * rounding:
            interval = (float(low - offset), float(high - offset))
    residual -= offset
    violation = direction * residual
    violation[free] = np.abs(residual[free])
    return Check(free, residual, violation, float(level + offset), interval, violation.max(), 200 * rounding)


def rounds(problem: Problem, space: Space, beta: Floats, limit: int) -> Iterator[Check]:
    space.assume(beta)
    state = check(problem, space, beta)
    for _ in range(limit):
        report()
        rows = choose(problem, space, beta, state)
        loose = solve(problem, space, beta, rows)
        alpha = np.abs(beta)
        free = (alpha > 0) & (alpha < problem.upper)
        free[loose] = True
        polish(problem, space, beta, np.flatnonzero(free))
        state = check(problem, space, beta)
        yield state


def choose(problem: Problem, space: Space, beta: Floats, state: Check) -> Indices:
    if len(beta) <= space.working_size:
        return np.arange(len(beta))
    low, high = problem.bounds(np.arange(len(beta)))
    half = space.working_size // 2
    rising = np.argpartition(np.where(beta < high, -state.residual, np.inf), half)[:half]
    falling = np.argpartition(np.where(beta > low, state.residual, np.inf), half)[:half]
    return np.unique(np.concatenate([rising, falling, state.free[: space.working_size]]))


def solve(problem: Problem, space: Space, beta: Floats, rows: Indices) -> Indices:
    gram, g = space.local(rows, beta)
    now, y = beta[rows], problem.y[rows]
    low, high = problem.bounds(rows)
    gram.flat[:: len(rows) + 1] += problem.ridge
    step, at_low, at_high = best_step(gram, y - y[0] - g - problem.ridge * now, low - now, high - now)
    beta[rows] = np.where(at_low, low, np.where(at_high, high, np.clip(now + step, low, high)))
    return rows[~(at_low | at_high)]


def polish(problem: Problem, space: Space, beta: Floats, rows: Indices) -> None:
    face = space.face(problem, rows, beta)
    now, (low, high) = beta[rows], problem.bounds(rows)
    total = beta @ problem.y - np.abs(now).sum()
    free: Mask = np.ones(len(rows), bool)
    while free.any():
        report()
        step = np.zeros(len(rows))
        step[free], endless = face.step(now, free)
        if endless:
            step[np.abs(step) < 1e-13 * np.abs(step).max()] = 0
        else:
            target = now + step
            noise = 16 * EPSILON * (total + np.abs(target).sum())
            if ((target >= low - noise) & (target <= high + noise)).all():
                now = np.where(target < low + noise, low, np.where(target > high - noise, high, target))
                break
        moving = np.flatnonzero(step)
        bound = np.where(step > 0, high, low)[moving]
        reach = (bound - now[moving]) / step[moving]
        length = reach.min()
        if length == np.inf:
            raise NotSeparable("The classes cannot be separated, so a hard margin is impossible.")
        now = np.clip(now + length * step, low, high)
        first = reach.argmin()
        now[moving[first]], free[moving[first]] = bound[first], False
    beta[rows] = now
