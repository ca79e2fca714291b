"""Every method on the same points: training error, test error, margin and confusion matrix."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..analysis import Analyser
from ..arrays import Indices
from ..classifiers import BinaryClassifier, Classifier, single_line
from ..dataset import Dataset
from ..methods import METHODS
from ..methods.stepped import RunState
from ..methods.svm.method import SvmDetail
from ..methods.svm.run_state import SvmRunState
from ..notation import Verbatim, by_margin
from ..pins import as_pin, scene_of
from ..progress import report
from ..result import Result
from ..scene import Scene
from ..scene_parts import Pin
from .confusion import confusion, error_of
from .split import Split, described, split_of, with_own_components

Kind = Literal["current", "pin", "reference"]

MARGIN_MEANING = by_margin(
    "2/‖w‖ for the SVM and your line. "
    "For any other line with no errors, twice its distance to the nearest point.",
    "1/‖w‖ for the SVM and your line. For any other line with no errors, its distance to the nearest point.",
)


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    kind: Kind
    index: int
    """Which pin or which reference method it is. With `kind`, it names the row from frame to frame."""
    training: Indices | None = None
    """The confusion matrix on the scene's points: a row for each true class, a column for each prediction."""
    test: Indices | None = None
    margin: float | None = None
    note: str = ""
    """Why a figure is missing."""

    @property
    def training_error(self) -> float | None:
        return _error(self.training)

    @property
    def test_error(self) -> float | None:
        return _error(self.test)


@dataclass(frozen=True, eq=False)
class Scoreboard:
    rows: tuple[Score, ...]
    class_names: tuple[str, ...]
    sentence: str
    """Which test set was used."""


def scoreboard(scene: Scene, result: Result, analyser: Analyser | None = None) -> Scoreboard:
    """The current method, then the pins, then each reference method that applies."""
    analyser, split = analyser or Analyser(), split_of(scene)
    fits: list[tuple[Kind, int, Pin, Result]] = [("current", 0, as_pin(scene, scene.description), result)]
    for index, solved in enumerate(analyser.child("pins").pin_results(scene)):
        fits.append(("pin", index, scene.pins[index], solved))
    for index, method in enumerate(method for method in METHODS.values() if method.is_reference):
        pin = Pin("", method.key, scene.settings.changed(run=Scene().run, **vars(scene.svm.exact())))
        problem = scene_of(pin, scene)
        if method is scene.definition and not scene.can_step:
            continue
        solved = analyser.child("references").child(index).cached(problem)
        if solved.status != "needs_data":
            name = "Least squares" if problem.is_stepped else problem.description
            fits.append(("reference", index, replace(pin, name=name), solved))
    refits = analyser.child("refits")
    refits.keep_children([fit[:2] for fit in fits] if split.kind == "hold_out" else [])
    own = with_own_components(scene, split)
    rows = tuple(_score(scene, own if _follows_points(fit[2]) else split, refits, *fit) for fit in fits)
    return Scoreboard(rows, scene.data.class_names, described(split))


def _follows_points(pin: Pin) -> bool:
    """Otherwise it is frozen or placed by hand, and belongs to the plane's own coordinates."""
    return pin.data is None and METHODS[pin.method].learns


def _score(
    scene: Scene, split: Split, refits: Analyser, kind: Kind, index: int, pin: Pin, result: Result
) -> Score:
    report()
    score = Score(Verbatim(pin.name) if kind == "pin" else pin.name, kind, index)
    if pin.data is not None and _has_lost_a_class(pin.data.class_names, scene.data.class_names):
        return replace(score, note="It was frozen on classes that no longer exist.")
    if not (classifier := _classifier(kind, result)):
        return replace(score, note=result.sentence)
    training = confusion(classifier, scene.data)
    score = replace(score, training=training, margin=_margin(classifier, result, scene.data, training))
    if split.kind == "none":
        return score
    if split.kind == "hold_out" and METHODS[pin.method].learns:
        refit = refits.child((kind, index)).cached(_without_test_points(pin, scene, split))
        if not (classifier := _classifier(kind, refit)):
            return replace(score, note=refit.sentence)
    return replace(score, test=confusion(classifier, split.test))


def _has_lost_a_class(then: tuple[str, ...], now: tuple[str, ...]) -> bool:
    """Removing a class renumbers the later ones. Renaming one does no harm."""
    return len(then) > len(now) or any(name in now and now[label] != name for label, name in enumerate(then))


def _classifier(kind: Kind, result: Result) -> Classifier | None:
    """As a reference, Widrow-Hoff is scored by its limit, the least-squares line."""
    run = result.detail_as(RunState)
    return run.optimum_classifier if kind == "reference" and run else result.classifier


def _without_test_points(pin: Pin, scene: Scene, split: Split) -> Scene:
    whole, train = scene.data, split.train
    if pin.data is not None:
        whole = pin.data
        train = whole.removed(np.isin(whole.X.view(complex).ravel(), split.test.X.view(complex).ravel()))
    problem = scene_of(replace(pin, data=None), Scene(train))
    if problem.is_stepped and problem.run.rule.mode == "online":
        # As many epochs as the run on the plane has had.
        return problem.at_step(problem.run.step * len(train) // len(whole))
    # The rows that the user chose for a solver's steps are other points here.
    return problem if problem.is_stepped else problem.with_steps(lambda run: run.after_edit(whole, train))


def _margin(classifier: Classifier, result: Result, data: Dataset, training: Indices) -> float | None:
    if run := result.detail_as(SvmRunState):
        return 2 / run.norm if run.norm else None
    svm = result.detail_as(SvmDetail)
    line = single_line(classifier)
    if svm or result.margins:
        fit = svm.fit if svm and isinstance(classifier, BinaryClassifier) else None
        if fit:
            return fit.width if fit.norm else None
        return 2 / line.norm if line and line.norm else None
    if line and line.norm and _error(training) == 0:
        return 2 * float(np.abs(line.decision(data.X)).min()) / line.norm
    return None


def _error(matrix: Indices | None) -> float | None:
    return error_of(matrix) if matrix is not None and matrix.any() else None
