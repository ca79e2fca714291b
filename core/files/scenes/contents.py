"""What a file holds."""

from dataclasses import dataclass

from ...scene import Scene, Slide


@dataclass(frozen=True)
class Lesson:
    slides: tuple[Slide, ...]
    title: str = ""


@dataclass(frozen=True)
class Contents:
    scene: Scene
    """The scene in hand, which may have moved on from its slide."""
    lesson: Lesson | None = None
    slide: int | None = None
    """The slide that the lesson was on, counted from 0."""

    def __post_init__(self) -> None:
        count = len(self.lesson.slides) if self.lesson else 0
        if self.slide is not None and not 0 <= self.slide < count:
            raise ValueError(f"There is no slide {self.slide + 1}: the lesson has {count}.")
