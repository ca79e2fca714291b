"""The only file that talks to quadprog."""

from functools import cache

import numpy as np
import quadprog

from ..arrays import Floats, Mask
from .problem import NotCertified

PROXIMAL = 1e-8
"""The weight of ‖step‖², against 1 for the kernel. quadprog needs a strictly convex objective."""

ROOM = 1e-6
"""About how far each bound is moved outwards: far above quadprog's rounding, which is 1e-16 / PROXIMAL."""


def best_step(
    gram: Floats, residual: Floats, low: Floats, high: Floats, content: Mask
) -> tuple[Floats, Mask, Mask]:
    """Minimise ½ δᵀ·gram·δ − residualᵀδ subject to Σδ = 0 and low ≤ δ ≤ high, where low ≤ 0 ≤ high.

    Returns δ, and which of its entries are held at `low` and at `high`. A `content` entry is not let off
    its bound by as little as ROOM can cause, or tied points would flicker in and out of the support.

    quadprog loops for ever if rounding makes it swap tied constraints. Here the constraints are
    bounds and one sum, so they can depend on each other only when every δᵢ is at a bound and those
    bounds add up to 0. Moving each bound outwards by its own irrational amount rules that out.
    """
    size = len(residual)
    residual = residual - residual.sum() / size
    force = np.abs(residual).max()
    if force == 0:
        return np.zeros(size), np.zeros(size, bool), np.zeros(size, bool)
    # In these units the matrix and the residual are at most 1, and the box is at least 1 wide.
    unit = 1 / (max(gram.diagonal().max() / force, 1 / (high[0] - low[0])) or 1)
    identity, constraints, room = _constants(size)
    limits = np.concatenate(([0], low / unit, high / -unit)) - room
    matrix = gram * (unit / force) + PROXIMAL * identity
    try:
        step, *_, active = quadprog.solve_qp(matrix, residual / force, constraints, limits.clip(-1e30), meq=1)
    except ValueError as error:
        raise NotCertified(f"quadprog failed: {error}.") from error
    held = np.zeros(2 * size + 2, bool)
    held[active] = True
    stays = content & (np.abs(step) < 100 * ROOM)
    at_low, at_high = held[2 : size + 2] | (stays & (low == 0)), held[size + 2 :] | (stays & (high == 0))
    return step * unit, at_low, at_high


@cache
def _constants(size: int) -> tuple[Floats, Floats, Floats]:
    identity = np.eye(size)
    constraints = np.hstack([np.ones((size, 1)), identity, -identity])
    room = ROOM * (1 + np.random.default_rng(0).random(2 * size + 1))
    room[0] = 0
    return identity, constraints, room
