"""Questions: what is kept back, and how it is revealed. The Analyser does the hiding itself."""

from dataclasses import replace

from .files.scenes import Contents, Lesson, Slide
from .lesson_edits import as_shown, current_slide, slides_of
from .pins import MAX_PINS, as_pin
from .scene import Scene

GUESS = "Your guess"


def is_question(contents: Contents) -> bool:
    """Whether there is something to reveal, or was until it was revealed."""
    slide = current_slide(contents)
    return contents.scene.view.hides_solution or bool(slide and slide.answer)


def can_reveal(contents: Contents) -> bool:
    return is_question(contents) and not contents.scene.view.is_revealed


def can_conceal(contents: Contents) -> bool:
    return is_question(contents) and contents.scene.view.is_revealed


def revealed(contents: Contents) -> Contents:
    """With the answer and the solution shown. A line that was placed by hand stays, to compare with."""
    if not is_question(contents):
        return contents
    scene = contents.scene
    if scene.view.hides_solution and scene.definition.is_placed_by_hand:
        scene = _guess_beside_solution(scene, current_slide(contents))
    return replace(contents, scene=scene.with_view(is_revealed=True))


def concealed(contents: Contents) -> Contents:
    return replace(contents, scene=contents.scene.concealed())


def for_handout(contents: Contents, with_solutions: bool) -> Lesson:
    """Each slide as it is shown now, with every question either answered or not."""
    lesson, slides = as_shown(contents), []
    for index, (own, shown) in enumerate(zip(slides_of(contents), lesson.slides, strict=True)):
        scene = shown.scene.hiding_solution(own.scene.view.hides_solution or shown.scene.view.hides_solution)
        if with_solutions:
            scene = revealed(Contents(scene, contents.lesson, index)).scene
            slides.append(replace(shown, scene=scene.hiding_solution(False)))
        else:
            slides.append(replace(shown, scene=scene, answer="", response=""))
    return replace(lesson, slides=tuple(slides))


def _guess_beside_solution(scene: Scene, slide: Slide | None) -> Scene:
    panels = slide.scene.panels if slide else ()
    method = panels[scene.active_panel].method if len(panels) == len(scene.panels) else scene.method
    if method == scene.method:
        return scene.showing("optimum")
    # The answer's live numbers must be those of the slide's method, not those of the guess.
    pins = tuple(pin for pin in scene.pins if pin.name != GUESS)
    if len(pins) < MAX_PINS:
        scene = replace(scene, pins=(*pins, as_pin(scene, GUESS))).showing("pins")
    return scene.with_method(method)
