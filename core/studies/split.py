"""The test set: points that a method has not seen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices
from ..dataset import BY_HAND, Dataset
from ..generators import Gaussian, sample
from ..scene import Scene
from ..text import counted

MIN_FRESH, MAX_FRESH = 2_000, 20_000
MIN_TO_SPLIT = 10
SIZE_IS_ZERO = "There is no test set: its size is 0."


@dataclass(frozen=True, eq=False)
class Split:
    kind: Literal["file", "fresh", "hold_out", "none"]
    train: Dataset
    """All of the scene's points, unless some are held out."""
    test: Dataset
    sentence: str


def split_of(scene: Scene) -> Split:
    """The test file if there is one, else a fresh sample from the generators, else a stratified split."""
    data, validation = scene.data, scene.validation
    if (test := validation.test_points) is not None:
        test = replace(data, X=test.X, y=test.y, origin=test.origin)
        sentence = f"Tested on {counted(len(test), 'point')} from “{validation.test_file}”."
        return Split("file", data, test, sentence)
    if is_generated(scene):
        test = data.without_points().added(*_fresh_sample(scene))
        if not len(test):
            return Split("none", data, test, SIZE_IS_ZERO)
        sentence = f"Tested on a fresh sample of {counted(len(test), 'point')} from the same generators."
        return Split("fresh", data, test, sentence)
    if len(data) < MIN_TO_SPLIT:
        sentence = f"There is no test set: it needs at least {MIN_TO_SPLIT} points."
        return Split("none", data, data.without_points(), sentence)
    # A row's random key does not depend on its coordinates, so a drag does not change the split.
    keys = np.random.default_rng(validation.seed).random(len(data))
    is_test = np.zeros(len(data), bool)
    for label, count in enumerate(data.counts):
        rows, wanted = np.flatnonzero(data.y == label), min(round(validation.test_share * count), count - 1)
        if wanted > 0:
            is_test[rows[np.argpartition(keys[rows], wanted)[:wanted]]] = True
    if not is_test.any():
        return Split("none", data, data.without_points(), SIZE_IS_ZERO)
    train, test = data.subset(np.flatnonzero(~is_test)), data.subset(np.flatnonzero(is_test))
    sentence = f"The test set has {counted(len(test), 'point')}. It tests a fit to the other {len(train):,}."
    return Split("hold_out", train, test, sentence)


def inputs_of_split(scene: Scene) -> Scene:
    """The scene with only what a split depends on, to tell whether an earlier one still holds."""
    return Scene(scene.data, scene.generators, validation=scene.validation, source=scene.source)


def split_to_fit(scene: Scene) -> Split:
    return with_own_components(scene, split_of(scene))


def with_own_components(scene: Scene, split: Split) -> Split:
    """For fitting and testing: on principal components that were found without the held-out rows.

    The plane's components are those of the whole table. A point that the user has moved or added is no row
    of the table, and keeps its place.
    """
    if split.kind != "hold_out" or not (source := scene.source) or min(axes := source.selection.axes) >= 0:
        return split
    table = source.table
    shown = np.column_stack([table.coordinates(axis, table.values) for axis in axes])
    places = _places(shown)
    unseen = table.subset(~np.isin(places, _places(split.test.X)))
    if unseen.components is None:
        return split
    own = np.column_stack([unseen.coordinates(axis, table.values) for axis in axes])
    # An eigenvector's sign is arbitrary, so each points the way that it does on the plane.
    own *= np.where(np.nansum(own * shown, axis=0) < 0, -1, 1)
    order = np.argsort(places)

    def moved(data: Dataset) -> Dataset:
        wanted = _places(data.X)
        rows = order[np.searchsorted(places[order], wanted).clip(max=len(order) - 1)]
        is_row = (places[rows] == wanted) & ~np.isnan(own[rows]).any(axis=1)
        return replace(data, X=np.where(is_row[:, np.newaxis], own[rows], data.X))

    return replace(split, train=moved(split.train), test=moved(split.test))


def _places(X: Floats) -> NDArray[np.complex128]:
    """One number for each point. Rounded, as another computer's components differ in their last digits."""
    return np.ascontiguousarray(X.round(9)).view(np.complex128).ravel()


def seen_in_training(split: Split) -> int:
    """How many points of a test file are also training points, which makes the test too easy."""
    if split.kind != "file":
        return 0
    train, test = (_sorted_points(each.X) for each in (split.train, split.test))
    return int(np.count_nonzero(train.searchsorted(test) < train.searchsorted(test, "right")))


def _sorted_points(X: Floats) -> NDArray[np.complex128]:
    """As x₁ + i·x₂. Sorting by x₁ is quick, and leaves little for the sort of whole points to do."""
    points = np.ascontiguousarray(X).view(complex).ravel()
    return np.sort(points[X[:, 0].argsort()], kind="stable")


def described(split: Split) -> str:
    """The split's sentence, with a warning if it needs one."""
    seen = seen_in_training(split)
    return (
        f"{split.sentence} Test points that are also training points: {seen:,}." if seen else split.sentence
    )


def fresh_count(scene: Scene) -> int:
    """The size of a fresh sample."""
    total, count = sum(each.count for each in scene.generators), scene.validation.test_count
    return min(max(total, MIN_FRESH), MAX_FRESH) if count is None else count


def is_generated(scene: Scene) -> bool:
    """Whether generators drew most of the points and can draw every class. A few edits do not count."""
    data, generators = scene.data, [each for each in scene.generators if each.count]
    labels = {
        label for each in generators for label in ([each.label] if isinstance(each, Gaussian) else [0, 1])
    }
    return bool(
        2 * np.count_nonzero(data.origin != BY_HAND) > len(data)
        and not any(each.why_invalid for each in generators)
        and labels == set(np.flatnonzero(data.counts).tolist())
    )


def _fresh_sample(scene: Scene) -> tuple[Floats, Indices]:
    shares = np.cumsum([0, *(each.count for each in scene.generators)])
    counts = np.diff(np.rint(fresh_count(scene) * shares / shares[-1])).astype(int).tolist()
    # Each has its own random stream, as two generators may share a seed. Their ids are below 2¹⁶.
    drawn = [
        sample(each, count, stream=each.id + 2**16 * scene.validation.seed)
        for each, count in zip(scene.generators, counts, strict=True)
    ]
    return np.concatenate([X for X, _ in drawn]), np.concatenate([y for _, y in drawn])
