"""The real data that comes with the program. resources/samples/CREDITS.md says whose it is."""

from pathlib import Path
from typing import NamedTuple

from ..paths import RESOURCES


class Sample(NamedTuple):
    name: str
    path: Path
    columns: tuple[int, int, int]
    """The x, y and label that part its classes best."""
    credit: str


SAMPLES = (
    Sample(
        "Iris",
        RESOURCES / "samples" / "iris.csv",
        (2, 3, 4),
        "150 flowers of three species, measured by Edgar Anderson and published by R. A. Fisher in 1936",
    ),
    Sample(
        "Palmer penguins",
        RESOURCES / "samples" / "penguins.csv",
        (2, 3, 0),
        "344 penguins of three species, measured by Kristen Gorman and the Palmer Station LTER",
    ),
)
