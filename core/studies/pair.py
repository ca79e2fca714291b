"""The two classes that a study of the SVM concerns: the only two, or the chosen pair."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, signs_of
from ..dataset import Dataset
from ..methods.svm import Pair, rows_of
from ..result import Result
from ..scene import Scene
from ..svm import SvmFit


@dataclass(frozen=True)
class Unavailable:
    """A study has nothing to show for this scene."""

    sentence: str


CHOOSE_A_PAIR = Unavailable("Choose a pair of classes: this view concerns two at a time.")
SVM_ONLY = Unavailable("This view belongs to the SVM.")


@dataclass(frozen=True, eq=False)
class TwoClasses:
    pair: Pair
    rows: Indices
    """Where each point is in the whole dataset."""
    X: Floats
    y: Floats
    """±1"""

    @classmethod
    def of(cls, data: Dataset, pair: Pair) -> "TwoClasses":
        if data.is_two_class:
            return cls(pair, np.arange(len(data)), data.X, signs_of(data.y == pair[1]))
        rows = rows_of(data, pair)
        return cls(pair, rows, data.X.take(rows, axis=0), signs_of(data.y[rows] == pair[1]))


def solved_pair(scene: Scene, result: Result) -> tuple[TwoClasses, SvmFit] | Unavailable:
    if scene.method != "svm":
        return SVM_ONLY
    if result.status != "solved" or not result.svm:
        return Unavailable(result.sentence)
    if not (result.svm.pair and result.svm.fit):
        return CHOOSE_A_PAIR
    two = TwoClasses.of(scene.data, result.svm.pair)
    if len(two.y) != result.svm.fit.count:
        return Unavailable("The points have changed since this was solved.")
    return two, result.svm.fit
