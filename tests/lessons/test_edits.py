import pytest

from core import lesson_edits as edits
from core.files.scenes import Contents, Lesson, dumps, loads
from core.presets import opening_scene
from core.scene import Slide

SCENES = [opening_scene().with_svm(C=C) for C in (1.0, 2.0, 3.0)]
ABC = Contents(SCENES[0], Lesson(tuple(map(Slide, SCENES, "abc")), "Letters"), 0)


def titles(contents):
    return "".join(slide.title or "?" for slide in edits.slides_of(contents))


def test_a_new_slide_follows_the_current_one_and_holds_the_scene_in_hand():
    scene = SCENES[0].with_method("fisher")
    contents = edits.with_new_slide(Contents(scene, ABC.lesson, 0))
    assert (titles(contents), contents.slide, contents.lesson.title) == ("a?bc", 1, "Letters")
    assert edits.current_slide(contents).scene == scene
    assert titles(edits.with_new_slide(Contents(scene, ABC.lesson))) == "abc?"


def test_moving_a_slide_keeps_it_current():
    contents = edits.with_slide_moved(ABC, 2)
    assert (titles(contents), contents.slide, contents.scene) == ("bca", 2, SCENES[0])


def test_deleting_every_slide_leaves_the_scene_and_a_file_that_loads():
    contents = edits.without_slide(edits.at_slide(ABC, 2))
    assert (titles(contents), contents.slide, contents.scene) == ("ab", 1, SCENES[1])
    contents = edits.without_slide(edits.without_slide(contents))
    assert loads(dumps(contents)) == contents == Contents(SCENES[0], Lesson((), "Letters"))
    assert edits.retitled(contents, "") == Contents(SCENES[0])
    with pytest.raises(ValueError, match="no current slide"):
        edits.without_slide(contents)


def test_neighbours_stop_at_both_ends():
    assert [edits.neighbour(ABC, step) for step in (-1, 0, 2, 3)] == [None, 0, 2, None]
    assert [edits.neighbour(Contents(SCENES[0], ABC.lesson), step) for step in (-1, 0, 1)] == [None, None, 0]
