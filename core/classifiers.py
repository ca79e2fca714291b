"""What a method leaves behind: a rule that gives every place in the plane a class."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, as_points
from .dataset import Dataset


class Surface(Protocol):
    """A function f over the plane."""

    def decision(self, X: ArrayLike) -> Floats:
        """(n,) f at each point."""

    def field(self, xs: Floats, ys: Floats) -> Floats:
        """(len(ys), len(xs)) f over a grid."""


@dataclass(frozen=True)
class Line:
    """f(x) = w·x + b."""

    w: tuple[float, float]
    b: float

    @classmethod
    def of(cls, w: Floats, b: float) -> "Line":
        return cls((float(w[0]), float(w[1])), float(b))

    @property
    def norm(self) -> float:
        return math.hypot(*self.w)

    def decision(self, X: ArrayLike) -> Floats:
        return np.asarray(as_points(X) @ np.array(self.w) + self.b)

    def field(self, xs: Floats, ys: Floats) -> Floats:
        return self.w[0] * xs + (self.w[1] * ys + self.b)[:, np.newaxis]


@dataclass(frozen=True)
class Divider:
    """Two classes: `positive` where f(x) > 0, and `negative` elsewhere."""

    surface: Surface
    negative: int
    positive: int

    def predict(self, X: Floats) -> Indices:
        return np.where(self.surface.decision(X) > 0, np.uint8(self.positive), np.uint8(self.negative))

    def regions(self, xs: Floats, ys: Floats) -> dict[int, Floats]:
        """For each class, a continuous function on the grid that is positive just where the class wins."""
        f = self.surface.field(xs, ys)
        return {self.negative: -f, self.positive: f}


@dataclass(frozen=True)
class LargestWins:
    """One discriminant gᵢ for each class."""

    discriminants: dict[int, Surface] = field(hash=False)

    def predict(self, X: Floats) -> Indices:
        scores = [g.decision(X) for g in self.discriminants.values()]
        return np.asarray(np.array(list(self.discriminants))[np.argmax(scores, axis=0)])

    def regions(self, xs: Floats, ys: Floats) -> dict[int, Floats]:
        scores = np.array([g.field(xs, ys) for g in self.discriminants.values()])
        return {
            label: scores[i] - np.delete(scores, i, axis=0).max(axis=0)
            for i, label in enumerate(self.discriminants)
        }


@dataclass(frozen=True)
class Voting:
    """One against one: each pair of classes casts a vote. A tie goes to the first class, as in LIBSVM."""

    pairs: tuple[Divider, ...]

    def predict(self, X: Floats) -> Indices:
        return self._winners([pair.surface.decision(X) for pair in self.pairs])

    def regions(self, xs: Floats, ys: Floats) -> dict[int, Floats]:
        fields = [pair.surface.field(xs, ys) for pair in self.pairs]
        winners = self._winners(fields)
        # The winner changes only where some f is 0, so ±min|f| is continuous.
        nearest = np.min([np.abs(f) for f in fields if f.any()] or [np.ones(winners.shape)], axis=0)
        return {int(label): np.where(winners == label, nearest, -nearest) for label in np.unique(winners)}

    def _winners(self, values: list[Floats]) -> Indices:
        classes = 1 + max(max(pair.negative, pair.positive) for pair in self.pairs)
        votes = np.zeros((classes, *values[0].shape), np.uint8)
        for pair, f in zip(self.pairs, values, strict=True):
            votes[pair.positive] += f > 0
            votes[pair.negative] += f <= 0
        return np.asarray(votes.argmax(axis=0))


Classifier = Divider | LargestWins | Voting


def two_class(surface: Surface, data: Dataset) -> Divider:
    return Divider(surface, negative=1 - data.positive, positive=data.positive)


def count_errors(classifier: Classifier, data: Dataset) -> int:
    return int(np.count_nonzero(classifier.predict(data.X) != data.y))
