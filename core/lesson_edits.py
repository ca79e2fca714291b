"""Moving through a lesson and changing it. Each function returns new contents."""

from dataclasses import replace

from .files.scenes import Contents, Lesson
from .scene import Slide


def slides_of(contents: Contents) -> tuple[Slide, ...]:
    return contents.lesson.slides if contents.lesson else ()


def current_slide(contents: Contents) -> Slide | None:
    return None if contents.slide is None else slides_of(contents)[contents.slide]


def has_strayed(contents: Contents) -> bool:
    """Whether the scene in hand is no longer its slide's."""
    slide = current_slide(contents)
    return slide is not None and slide.scene != contents.scene


def controls_to_show(contents: Contents) -> tuple[str, ...] | None:
    """The slide's choice, or None for all. A method that the slide did not foresee needs all of its own."""
    slide = current_slide(contents)
    if slide is None or slide.controls is None:
        return None
    is_foreseen = contents.scene.method == slide.scene.method or "method" in slide.controls
    return slide.controls if is_foreseen else None


def neighbour(contents: Contents, step: int) -> int | None:
    """The slide that many places on, if there is one. Without a current slide, the first comes next."""
    index = (-1 if contents.slide is None else contents.slide) + step
    return index if 0 <= index < len(slides_of(contents)) else None


def at_slide(contents: Contents, index: int) -> Contents:
    return Contents(slides_of(contents)[index].scene, contents.lesson, index)


def retitled(contents: Contents, title: str) -> Contents:
    return _with_lesson(contents, Lesson(slides_of(contents), title), contents.slide)


def with_new_slide(contents: Contents) -> Contents:
    """The scene in hand becomes a slide, after the current one."""
    slides = list(slides_of(contents))
    index = len(slides) if contents.slide is None else contents.slide + 1
    slides.insert(index, Slide(contents.scene))
    return _with_slides(contents, slides, index)


def with_slide_changed(contents: Contents, **changes: object) -> Contents:
    slides, index = _place(contents)
    slides[index] = replace(slides[index], **changes)  # type: ignore[arg-type]
    return _with_slides(contents, slides, index)


def with_slide_moved(contents: Contents, to: int) -> Contents:
    slides, index = _place(contents)
    slides.insert(to, slides.pop(index))
    return _with_slides(contents, slides, to)


def without_slide(contents: Contents) -> Contents:
    """The next slide takes the current one's place. If none is left, the scene in hand stays."""
    slides, index = _place(contents)
    del slides[index]
    rest = _with_slides(contents, slides, None)
    return at_slide(rest, min(index, len(slides) - 1)) if slides else rest


def _place(contents: Contents) -> tuple[list[Slide], int]:
    if contents.slide is None:
        raise ValueError("There is no current slide.")
    return list(slides_of(contents)), contents.slide


def _with_slides(contents: Contents, slides: list[Slide], index: int | None) -> Contents:
    return _with_lesson(contents, replace(contents.lesson or Lesson(()), slides=tuple(slides)), index)


def _with_lesson(contents: Contents, lesson: Lesson, index: int | None) -> Contents:
    return Contents(contents.scene, lesson if lesson.slides or lesson.title else None, index)
