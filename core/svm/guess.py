"""A first guess at α, from Newton's method on a soft margin whose corner is rounded off.

Let ξ = 1 − y·f(x), which is negative outside the margin. The L1 margin has α = C where ξ > 0 and
α = 0 where ξ < 0. Replace that jump by a ramp of some width, and the primal objective becomes smooth.
Then narrow the ramp until only a few points are on it. The L2 margin's α = 2C·max(ξ, 0) is a ramp already.

Nothing here has to be right: a poor guess only costs the working sets more rounds.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..progress import report
from .feature_faces import moments
from .problem import Problem

FEW = 3000
"""With more points than this, a sample shows which of them are near the margin."""

STRIDE = 13
"""The sample is every 13th point: a prime, so that labels in a repeating order stay mixed."""

NARROWING = 10
NARROWEST = 1e-7
MOST_STEPS = 150


@dataclass(frozen=True, eq=False)
class Ramp:
    """A line v = (w, b), and the rule α = C·share(ξ)."""

    v: Floats
    width: float
    capped: bool

    def position(self, slack: Floats) -> Floats:
        """0 at the foot of the ramp. An L1 ramp ends at 1 and has the margin in its middle."""
        position = slack * (1 / self.width)
        if self.capped:
            position += 0.5
        return position

    def share(self, position: Floats) -> Floats:
        return position.clip(0, 1 if self.capped else math.inf)

    def slack(self, features: Floats, y: Floats) -> Floats:
        slack = self.v[:-1] @ features
        slack += self.v[-1]
        slack *= y
        return np.subtract(1, slack, out=slack)


def first_guess(problem: Problem, features: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """α and ξ for each point. `features` is (d, n), and `scale` is the size of each of its rows."""
    # The objective is divided by C. The floor keeps Newton's equations solvable when C is huge.
    softness = max(1 / problem.C, 1e-10 * scale.min() ** 2)
    if problem.margin == "l1":
        # Once the whole of the smaller class is inside the margin, a smaller C only scales α and w.
        softness = min(softness, 2 * (len(problem.y) - abs(problem.y.sum())) * float(scale @ scale))
    stiffness = np.append(np.maximum(1e-16 * scale**2, softness), 1e-10)
    ramp, slack = _fit(features, problem.y, stiffness, problem.margin == "l1", final=True)
    alpha = ramp.share(ramp.position(slack))
    alpha *= problem.C
    return alpha, slack


def _fit(features: Floats, y: Floats, stiffness: Floats, capped: bool, final: bool) -> tuple[Ramp, Floats]:
    """The best ramp for these points, and their ξ. Unless `final`, it is left as wide as a sample's error."""
    size = len(stiffness)
    if len(y) <= FEW:
        ramp, keep = Ramp(np.zeros(size), 2.5 if capped else 0.5, capped), len(y)
    else:
        sample = features[:, ::STRIDE].copy(), y[::STRIDE].copy()
        ramp, sampled = _fit(*sample, stiffness / STRIDE, capped, final=False)
        # The sample's line is off by about 1/√(its support vectors), so that many points are in doubt.
        keep = int(8 * size + (3 if capped else 6) * math.sqrt(size * np.count_nonzero(sampled > 0)))
    slack = ramp.slack(features, y)
    for _ in range(8):
        reach = math.inf
        if len(y) > FEW and keep < len(sampled):
            reach = max(np.partition(np.abs(sampled), keep)[keep], ramp.width * capped)
        smooth = _Smooth(features, y, stiffness, slack, reach, ramp)
        found = smooth.narrowed(ramp, final)
        moved = found.slack(features, y)
        # The far points were taken to stay on their own side. If some did not, fewer count as far.
        edge = found.width / 2 if final and capped else 0
        if reach == math.inf or smooth.count_crossings(moved, edge) <= (0 if final else size):
            break
        keep *= 3
    return found, moved


class _Smooth:
    """½ vᵀ·curvature·v − pull·v, which covers ½‖w‖²/C and the far points, plus the near points' losses."""

    def __init__(
        self, features: Floats, y: Floats, stiffness: Floats, slack: Floats, reach: float, ramp: Ramp
    ) -> None:
        self.curvature, self.pull = np.diag(stiffness), np.zeros(len(stiffness))
        self.inside, self.outside = slack > reach, slack < -reach
        if reach == math.inf:
            self.Z = _signed(features, y)
            return
        if np.count_nonzero(self.inside) <= FEW // 10:
            # A sample may have missed these few altogether. Taken as far, they could pull the line anywhere.
            self.inside[:] = False
        near = (~(self.inside | self.outside)).nonzero()[0]
        self.Z = _signed(features.take(near, axis=1), y[near])
        if ramp.capped:
            signs = self.inside * y
            self.pull = np.append(features @ signs, signs.sum())
        else:
            rows = self.inside.nonzero()[0]
            sums = moments(features.take(rows, axis=1), y[rows]) / ramp.width
            self.curvature += sums[:, :-1]
            self.pull = sums[:, -1]

    def count_crossings(self, slack: Floats, edge: float) -> int:
        """How many far points have come within `edge` of the margin, or past it."""
        return int(np.count_nonzero((self.inside & (slack < edge)) | (self.outside & (slack > -edge))))

    def narrowed(self, ramp: Ramp, final: bool) -> Ramp:
        """Minimise, narrow the ramp, and repeat until few points are on it."""
        size, before = len(ramp.v), math.inf
        few = min(max(2 * size, 14), 60)
        for _ in range(MOST_STEPS):
            ramp, position = self.minimised(ramp, roughly=ramp.capped or not final)
            on = (position > 0) & (position < 1)
            count = int(np.count_nonzero(on))
            if final:
                # If narrowing hardly thins them out, those that remain truly lie on the margin.
                enough = count <= few or 0.6 * before < count <= 2 * size or ramp.width < NARROWEST
            else:
                enough = count <= size + math.sqrt(size * np.count_nonzero(position > 0)) or ramp.width < 0.05
            if enough or not ramp.capped:
                break
            # Points that tie on the margin must stay on the ramp, so the first step assumes that all do.
            factor, before = NARROWING ** (2 if count == before else 1), count
            ramp = Ramp(ramp.v, ramp.width / factor, True)
            share = np.where(on, 0.5 + factor * (position - 0.5), ramp.share(position))
            step, _ = self.newton_step(ramp, share, self.Z.compress(on, axis=1))
            ramp = Ramp(ramp.v + step, ramp.width, True)
        return self.minimised(ramp, roughly=False)[0] if final and ramp.capped else ramp

    def newton_step(self, ramp: Ramp, share: Floats, on_ramp: Floats) -> tuple[Floats, float]:
        """The step, and how steeply the objective falls along it."""
        downhill = self.Z @ share + self.pull - self.curvature @ ramp.v
        hessian = on_ramp @ on_ramp.T / ramp.width + self.curvature
        hessian.flat[:: len(downhill) + 1] *= 1 + 1e-13
        step = np.linalg.solve(hessian, downhill)
        return np.asarray(step, float), float(step @ downhill)

    def minimised(self, ramp: Ramp, roughly: bool) -> tuple[Ramp, Floats]:
        """Newton's method at one width. Also returns the near points' positions on the ramp."""
        position = ramp.position(1 - ramp.v @ self.Z)
        share = ramp.share(position)
        for _ in range(MOST_STEPS):
            report()
            on_ramp = self.Z.compress(share == position, axis=1)
            step, fall = self.newton_step(ramp, share, on_ramp)
            change = (step / ramp.width) @ self.Z
            ahead = position - change
            share_ahead = ramp.share(ahead)
            slope = step @ self.curvature @ step + ramp.width * (change @ (share - share_ahead)) - fall
            length = 1.0
            if slope > 0.3 * fall > 0:
                length = _best_length(position, change, ramp, fall)
                ahead = position - length * change
                share_ahead = ramp.share(ahead)
            position, share = ahead, share_ahead
            ramp = Ramp(ramp.v + length * step, ramp.width, ramp.capped)
            # A slope of 0 at the end of a full step means that no point went on or off the ramp.
            if abs(slope) <= 1e-6 * fall or fall <= ramp.width * 1e-12:
                break
            if roughly and length == 1 and fall <= 0.2 * ramp.width * min(on_ramp.shape[1], share.sum()):
                break
        return ramp, position


def _signed(features: Floats, y: Floats) -> Floats:
    """The columns y·(φ(x), 1), so that y·f(x) = v·Z."""
    Z = np.empty((len(features) + 1, len(y)))
    np.multiply(features, y, out=Z[:-1])
    Z[-1] = y
    return Z


def _best_length(position: Floats, change: Floats, ramp: Ramp, fall: float) -> float:
    """Where the objective stops falling. Its slope bends only where a point passes an end of the ramp."""
    times, bends = [np.ones(1)], [np.zeros(1)]
    for end, sign in [(0, -1), (1, 1)][: 1 + ramp.capped]:
        rows = ((position > end) != (position - change > end)).nonzero()[0]
        speed = change[rows]
        times.append((position[rows] - end) / speed)
        bends.append(sign * ramp.width * speed * np.abs(speed))
    time = np.concatenate(times)
    order = time.argsort()
    time, bend = time[order], np.concatenate(bends)[order]
    slopes = fall * (time - 1) + time * bend.cumsum() - (bend * time).cumsum()
    first = int((slopes > 0).argmax())
    if slopes[first] <= 0:
        return 1.0
    before, slope = (time[first - 1], slopes[first - 1]) if first else (0.0, -fall)
    return float(before + (time[first] - before) * slope / (slope - slopes[first]))
