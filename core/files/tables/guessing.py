"""Which columns are most likely the two coordinates and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...arrays import MAX_CLASSES
from .cells import Cell, any_number, class_of, is_numeric

EXPORTED_LABEL = "class"
ROW_NAMES = "Row name"
LABEL_NAMES = frozenset(
    {"class", "classes", "label", "labels", "target", "species", "outcome", "diagnosis", "category", "group"}
    | {"variety", "classe", "clase", "klasse", "クラス", "ラベル", "الفئة"}
)
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|row.?(names?|number)|obs|unnamed: 0|.*[\W_]id|id[\W_].*|番号)"
    r"|.*[a-z]I[dD]"
)
_COORDINATE_NAME = re.compile(r"y|x_?[12₁₂]?|X[12]")
_RESULT_NAME = re.compile(r"α|ξ|.*\(x\)")

Choice = tuple[int | None, int | None, int | None]
"""The columns x, y and label."""


@dataclass(frozen=True)
class Profile:
    """What a sample of rows shows of one column."""

    name: str
    numeric: bool
    present: int
    distinct: int
    whole: bool
    counts_up: bool

    @classmethod
    def of(cls, name: str, cells: Sequence[Cell]) -> "Profile":
        classes = [label for label in map(class_of, cells) if label is not None]
        numbers = [value for value in map(any_number, cells) if value is not None]
        whole = all(value.is_integer() for value in numbers)
        steps = [after - before for before, after in pairwise(numbers[:20])]
        counts_up = whole and len(steps) > 1 and min(steps) > 0 and 2 * steps.count(1) > len(steps)
        return cls(name, is_numeric(cells), len(classes), len(set(classes)), whole, counts_up)

    @property
    def is_identifier(self) -> bool:
        if _COORDINATE_NAME.fullmatch(self.name):
            return False
        is_named_so = _ID_NAME.fullmatch(self.name) is not None
        return self.counts_up or (is_named_so and self.whole and self.distinct > min(2, self.present - 1))

    @property
    def may_be_label(self) -> bool:
        repeats = 2 * self.distinct <= self.present
        if self.numeric:
            return (self.whole and self.distinct <= MAX_CLASSES) or (repeats and self.distinct <= 2)
        return self.present > 0 and (repeats or self.distinct <= MAX_CLASSES)


def guess_columns(profiles: Sequence[Profile], chosen: Choice = (None, None, None)) -> Choice:
    """Fill in what is not chosen yet. A place that no column suits stays None."""
    x, y, label = chosen
    if _is_exported(profiles) and all(column in (None, place) for place, column in enumerate(chosen)):
        return 0, 1, 2
    free = [at for at, profile in enumerate(profiles) if profile.present and at not in chosen]
    if label is None:
        label = _guess_label(profiles, free, coordinates_needed=[x, y].count(None))

    def drawbacks(column: int) -> tuple[bool, bool]:
        profile = profiles[column]
        return profile.is_identifier, profile.distinct <= 2 and profile.present > 10

    numeric = [column for column in free if profiles[column].numeric and column != label]
    best = iter(sorted(sorted(numeric, key=drawbacks)[: [x, y].count(None)]))
    return next(best, None) if x is None else x, next(best, None) if y is None else y, label


def _is_exported(profiles: Sequence[Profile]) -> bool:
    """Our own CSV, whose coordinates come first whatever they look like."""
    names = [profile.name for profile in profiles]
    results = len(names) == 3 or any(map(_RESULT_NAME.fullmatch, names[3:]))
    return names[2:3] == [EXPORTED_LABEL] and results


def _guess_label(profiles: Sequence[Profile], free: Sequence[int], coordinates_needed: int) -> int | None:
    numeric = sum(profiles[column].numeric for column in free)
    inner = [column for column in free if not profiles[column].is_identifier] or free

    def merits(column: int) -> tuple[bool | int, ...]:
        profile = profiles[column]
        words, first, last = not profile.numeric, column == inner[0], column == inner[-1]
        return (
            profile.name.lower() in LABEL_NAMES,
            not (column == 0 and profile.is_identifier),
            2 <= profile.distinct <= MAX_CLASSES,
            profile.distinct < profile.present,
            last and (words or profile.distinct == 2),
            first and words,
            words
            and profile.present <= 2 * MAX_CLASSES,  # in so few rows, any whole numbers look like classes
            first and profile.distinct == 2 and profile.present <= 2 * MAX_CLASSES,
            last,
            first,
            words,
            -profile.distinct,
        )

    candidates = [
        column
        for column in free
        if (profiles[column].may_be_label or profiles[column].name.lower() in LABEL_NAMES)
        and (not profiles[column].numeric or numeric != coordinates_needed)
    ]
    return max(candidates, key=merits, default=None)
