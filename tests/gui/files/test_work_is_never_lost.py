"""Random sittings. The last work is always in a file or in recovery, unless the user chose to discard it.

Each edit adds a point or an answer that no other edit adds, so the model only has to follow those marks.
"""

import itertools
import random
from collections import deque

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QAbstractButton, QLabel

from core.files.scenes import Contents, Lesson, Slide, read_contents
from core.presets import opening_scene
from gui.document import Document
from gui.files.recovery import Slot, abandoned, recovery_folder
from gui.jobs.solver import Solver
from gui.jobs.worker import Worker
from gui.window import Window

from .dialogs import open_dialogs

FIRST_MARK = 1000
LESSON = Lesson(
    tuple(Slide(opening_scene().with_svm(C=C).hiding_solution(C > 1)) for C in (1.0, 2.0, 3.0)), "Shipped"
)
COMMANDS = ["example_separable", "example_three_classes_in_a_row", "next_slide", "previous_slide"] * 2
COMMANDS += ["add_slide", "edit_lesson", "slide_later", "method_fisher", "method_svm"]
DISCARDING = ["restore_slide", "restore_all", "update_slide"]


def marks(contents):
    slides = contents.lesson.slides if contents.lesson else ()
    scenes = [contents.scene, *map(contents.scene_on, range(len(slides))), *(each.scene for each in slides)]
    typed = {int(word) for each in slides for word in each.response.split()}
    return typed | {x for scene in scenes for x in scene.data.X[:, 0].tolist() if x >= FIRST_MARK}


class Sitting:
    def __init__(self, seed, folder, monkeypatch):
        self.random, self.folder, self.patch = random.Random(seed), folder, monkeypatch
        self.numbers = itertools.count(FIRST_MARK)
        self.owed = set()
        self.steps = {}
        """For each place on the undo stack, the marks that it added and those that it discarded."""
        self.jobs = deque()
        self._run_jobs_here()
        self.launch()

    def _run_jobs_here(self):
        """With no processes, and only when the test says so, which lets edits overtake a save."""

        def send(worker):
            worker._running, worker._waiting = worker._waiting, None
            self.jobs.append((worker, worker._running))

        self.patch.setattr(Worker, "_send", send)
        self.patch.setattr(Solver, "follow", lambda *_, **__: None)
        self.patch.setattr("gui.files.recovery.DELAY_MS", 0)
        self.patch.setattr("gui.files.recovery.POINTS_PER_EXTRA_MS", 10**9)
        self.patch.setattr("gui.files.saving.ask_path_to_write", self._name_a_file)

    def _name_a_file(self, parent, title, name, suffix, then):
        then(self.folder / f"{next(self.numbers)}{suffix}")

    def launch(self):
        self.document = Document(opening_scene())
        self.window, self.has_quit = Window(self.document), False
        self.window.closed.connect(lambda: setattr(self, "has_quit", True))
        self.window.files.start(None)
        self.finish()

    def finish(self):
        """Let every job end, and answer every question."""
        while True:
            QCoreApplication.processEvents()
            if dialogs := open_dialogs(self):
                self._answer(dialogs[-1])
            elif self.jobs:
                worker, request = self.jobs.popleft()
                if worker._running is request:
                    worker._running = None
                    request.done(request.job(request.scene, *request.arguments))
            else:
                return

    def _answer(self, dialog):
        answer = self.random.choice(dialog.findChildren(QAbstractButton))
        question = dialog.findChild(QLabel).text()
        assert "“Shipped”" not in question or not self.document.state.is_shipped_lesson
        if answer.text() == "Discard":
            for state in self.document.unsaved:
                if f"“{state.draft.origin.name}”" in question:
                    self.owed -= marks(state.contents) - self.saved()
        elif answer.text() == "Replace":
            self.owed -= marks(read_contents(self.folder / question.split("“")[1].split("”")[0]))
        self.act(answer.click, discards=answer.text() == "Replace the points")

    def act(self, action, discards=False):
        history = self.document.history
        before, place = marks(self.document.contents), history.index()
        action()
        if history.index() > place:
            gone = (before - marks(self.document.contents)) & self.owed if discards else set()
            self.steps[history.index()] = set(), gone
            self.owed -= gone

    def command(self, key, discards=False):
        # In the editor, an edit makes what is on the plane the slide's own scene.
        discards |= self.document.is_authoring and key.startswith("method_")
        self.act(self.window.commands.actions[key].trigger, discards)
        if open_dialogs(self):
            self.finish()

    def edit(self):
        mark = next(self.numbers)

        def add(scene):
            return scene.with_data(scene.data.added([(mark, 0)], 0))

        self.act(lambda: self.document.edit("Add", add), self.document.is_authoring)
        self.steps[self.document.history.index()][0].add(mark)
        self.owed.add(mark)

    def answer(self):
        if self.document.contents.slide is None:
            return
        mark = next(self.numbers)
        self.window.lessons.notes.response.appendPlainText(str(mark))
        self.owed.add(mark)
        self.check()  # The field still has the keyboard, so its undo step is open.
        self.act(self.document.end_drag)
        self.steps[self.document.history.index()][0].add(mark)

    def undo(self):
        if self.document.history.canUndo():
            added, gone = self.steps[self.document.history.index()]
            self.document.undo()
            self.owed = self.owed - added | gone

    def redo(self):
        if self.document.history.canRedo():
            self.document.redo()
            added, gone = self.steps[self.document.history.index()]
            self.owed = self.owed - gone | added

    def open(self):
        self.finish()
        files, paths = self.window.files, sorted(self.folder.glob("*.marginlab"))
        way = self.random.choice(["lesson", "lesson", "file", "recovery", "new"])
        if way == "file" and paths:
            files.open(self.random.choice(paths))
        elif way == "recovery" and (slots := sorted(abandoned(), key=lambda slot: slot.work.read_bytes())):
            files.recover(self.random.choice(slots))
        elif way == "new":
            files.new()
        else:
            files.open_contents(Contents(LESSON.slides[0].scene, LESSON, 0))
        self.finish()

    def quit(self):
        self.window.close()
        self.finish()
        if self.has_quit:
            self.kill()

    def kill(self, again=True):
        self.finish()
        with self.patch.context() as patch:
            patch.setattr(Slot, "remove", lambda slot: slot.lock.unlock())
            self.window.may_close = lambda: True
            self.window.close()
        self.window.deleteLater()
        self.document.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if again:
            self.launch()

    def saved(self):
        return set().union(*(marks(read_contents(path)) for path in self.folder.glob("*.marginlab")))

    def check(self):
        self.finish()
        copies = [marks(read_contents(path)) for path in recovery_folder().glob("*/work.marginlab")]
        assert self.owed <= self.saved().union(*copies)
        if not self.window.isWindowModified():
            path = self.window.document.origin.path
            assert marks(self.document.contents) == (marks(read_contents(path)) if path else set())

    def step(self):
        chances = {
            self.edit: 25,
            self.answer: 10,
            self.undo: 15,
            self.redo: 6,
            lambda: self.command(self.random.choice(COMMANDS)): 32,
            lambda: self.command(self.random.choice(DISCARDING), discards=True): 3,
            lambda: self.command("save"): 8,
            self.open: 8,
            self.quit: 1.5,
            self.kill: 1.5,
        }
        self.random.choices(list(chances), list(chances.values()))[0]()
        if self.random.random() < 0.5:
            self.check()


@pytest.mark.parametrize("seed", range(3))
def test_the_last_work_is_saved_kept_or_knowingly_discarded(seed, tmp_path, monkeypatch):
    sitting = Sitting(seed, tmp_path, monkeypatch)
    try:
        for _ in range(100):
            sitting.step()
        sitting.check()
    finally:
        sitting.kill(again=False)
