"""One round of the loop that every margin and kernel shares: choose, solve, polish, check."""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..progress import report
from .conditions import Standing, check
from .polish import polish
from .problem import Problem
from .qp import best_step
from .space import Space


def improve(problem: Problem, space: Space, beta: Floats, standing: Standing) -> Standing:
    """Change β in place so that the dual objective rises, and say how it then stands."""
    free = np.zeros(len(beta), bool)
    free[standing.free] = True
    if problem.ridge and len(standing.free) > 4 * space.working_size:
        # An L2 violator's α is as good as sure to rise, and there may be more than quadprog can take.
        free |= standing.violation > standing.tolerance
    for rows in _working_sets(space.working_size, standing):
        report()
        free[rows] = _solve(problem, space, beta, rows, standing.violation[rows] <= standing.tolerance)
    rows = free.nonzero()[0]
    return settle(problem, space, beta, rows if len(rows) else _most_pressing(standing)[:1])


def nudge(problem: Problem, space: Space, beta: Floats, standing: Standing) -> Standing:
    """Free the worst violator alone. That always gains, even where the gain is too small for quadprog."""
    return settle(problem, space, beta, np.union1d(standing.free, _most_pressing(standing)))


def settle(problem: Problem, space: Space, beta: Floats, rows: Indices) -> Standing:
    polish(problem, space, beta, rows)
    return check(problem, beta, space.values(beta), space.rounding(beta))


def _most_pressing(standing: Standing) -> Indices:
    """The worst violator. One β cannot move alone, so with no free point: the worst of each direction."""
    if len(standing.free):
        return np.array([standing.violation.argmax()])
    rows = (standing.violation >= standing.worst - 1e-3 * abs(standing.worst)).nonzero()[0]
    residual = standing.residual[rows]
    return rows[[residual.argmax(), residual.argmin()]]


def _working_sets(size: int, standing: Standing) -> list[Indices]:
    """The worst violators, then the points that come closest to violating, with some free points."""
    count, free = len(standing.violation), standing.free
    if count <= 2 * size:
        return [np.arange(count)]
    # A polish costs more the more points are free, so it is then given more to do.
    sets, violation = 1, standing.violation
    if len(free) > 4 * size and standing.count_violators() > size:
        violation = violation.copy()
        violation[free] = -np.inf
        sets = min(
            len(free) // (2 * size), 1 + int(np.count_nonzero(violation > standing.tolerance)) // size, 20
        )
    worst = largest(violation, sets * size)
    partners = (free[:: 1 + len(free) // size] if len(free) else _most_pressing(standing)).tolist()
    return [np.array(sorted({*worst[first::sets].tolist(), *partners})) for first in range(sets)]


def largest(values: Floats, count: int) -> Indices:
    """Where the `count` largest values are."""
    if len(values) < 200 * count:
        return values.argpartition(-count)[-count:]
    # At least `count` values reach the bar that a sample sets, and few more do.
    bar = np.partition(values[::31], -count)[-count]
    above: Indices = (values > bar).nonzero()[0]
    if len(above) < count:
        above = np.append(above, (values == bar).nonzero()[0][:count])
    return above[values[above].argpartition(-count)[-count:]]


def _solve(problem: Problem, space: Space, beta: Floats, rows: Indices, content: Mask) -> Mask:
    """Let quadprog find the best β for the rows, with all others held. Returns which of them are free."""
    gram, g = space.local(rows, beta)
    now, y = beta[rows], problem.y[rows]
    low, high = problem.bounds(rows)
    residual = y - y[0] - g
    if problem.ridge:
        gram.flat[:: len(rows) + 1] += problem.ridge
        residual -= problem.ridge * now
    step, at_low, at_high = best_step(gram, residual, low - now, high - now, content)
    beta[rows] = np.where(at_low, low, np.where(at_high, high, (now + step).clip(low, high)))
    return ~(at_low | at_high)
