"""Rounds of choose, solve, polish and check, until the answer is certified or there is no more to gain."""

from contextlib import suppress

import numpy as np

from ..arrays import Floats
from .certificate import certified
from .conditions import Standing
from .fit import SvmFit
from .problem import NotCertified, Problem
from .space import Space
from .start import cold, is_far, is_useful, warm
from .working_set import improve, nudge

MOST_ROUNDS = 5000
MOST_STALLS = 12
OUT_OF_RANGE = (FloatingPointError, OverflowError, np.linalg.LinAlgError)


def solve_in(problem: Problem, space: Space, X: Floats, start: SvmFit | None) -> SvmFit | None:
    if start is not None and is_useful(problem, space, start):
        # A start may be anything at all, so its failure proves nothing.
        with suppress(NotCertified, *OUT_OF_RANGE):
            if fit := _rounds(problem, space, *warm(problem, space, X, start), hasty=True):
                return fit
    return _rounds(problem, space, *cold(problem, space), hasty=False)


def _rounds(problem: Problem, space: Space, beta: Floats, standing: Standing, hasty: bool) -> SvmFit | None:
    """Improve β until it is certified. If `hasty`, give up as soon as a fresh guess looks quicker."""
    stalls, seen, stuck = 0, set(), False
    for done in range(MOST_ROUNDS):
        if stalls > MOST_STALLS or (hasty and is_far(problem, space, beta, standing, done)):
            break
        standing = (nudge if stuck else improve)(problem, space, beta, standing)
        if fit := certified(problem, space, beta, standing):
            return fit
        # Rounds that come back to where they have been, or that only stir rounding, will never finish.
        mark = f"{standing.worst:.9e} {standing.b:.9e} {beta @ problem.y:.9e}"
        stuck = mark in seen
        seen.add(mark)
        stalls += stuck or space.is_drowned(beta) or standing.worst <= 200 * space.rounding(beta)
    return None
