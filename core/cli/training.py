"""How far `fit` and `render` take a run, and its progress on standard error."""

import time
from argparse import Namespace
from bisect import bisect_left
from collections.abc import Iterator

from ..analysis import Analyser
from ..files.scenes import is_scene_file
from ..methods import learner_of
from ..methods.stepped import RunState, Trainer, trainer_in
from ..methods.stepped.run import MAX_STEP
from ..methods.svm.run_state import SvmRunState
from ..scene import Scene
from .options import given, tell

MOST_SECONDS = 10.0
"""Of processor time, so that a busy machine gives the same answer."""
SECONDS_BETWEEN_REPORTS = 1.0


def must_converge(arguments: Namespace) -> bool:
    """Whether nothing says where the run stops."""
    return not (is_scene_file(arguments.file) or given(arguments, ["epochs", "steps"]))


def as_far_as_fit(scene: Scene, arguments: Namespace, analyser: Analyser | None = None) -> Scene:
    """The scene at the step at which `fit` stops. `analyser` keeps the checkpoints on the way."""
    analyser = analyser or Analyser()
    if scene.is_stepped and must_converge(arguments):
        return _run_to_convergence(scene, trainer_in(analyser.memory, learner_of(scene.method)))
    if scene.has_stepped_solver and must_converge(arguments):
        return _run_solver_to_end(scene, analyser)
    return scene


def _run_solver_to_end(scene: Scene, analyser: Analyser) -> Scene:
    """The scene at a step by which its run has ended, or at which the time ran out."""
    deadline = time.thread_time() + MOST_SECONDS
    while state := analyser(scene).detail_as(SvmRunState):
        if state.has_ended or state.status == "converged" or time.thread_time() > deadline:
            return scene if state.status == "diverged" else scene.at_step(state.step)
        scene = scene.at_step(state.step + 16 + state.step // 16)
    return scene


def _run_to_convergence(scene: Scene, trainer: Trainer) -> Scene:
    """The scene at the end of an epoch by which its run has ended, or at which the time ran out."""
    epoch, learner = scene.run.rule.steps_per_epoch(scene.data), learner_of(scene.method)
    last = (learner.most_epochs or MAX_STEP // epoch) * epoch
    deadline = time.thread_time() + MOST_SECONDS
    for step, state in _stages(scene, trainer, epoch, last, "step {step:,}, errors {errors:,}"):
        scene = scene.at_step(step)
        if state.status != "running" or time.thread_time() > deadline:
            break

    def has_converged(step: int) -> bool:
        return trainer.state(scene.run.at(step), scene.data).status == "converged"

    if learner.stops_when_converged and has_converged(scene.run.step):
        # It stays where it converged, so the first such epoch can be found by bisection.
        ends = range(epoch, scene.run.step + 1, epoch)
        return scene.at_step(ends[bisect_left(ends, True, key=has_converged)])
    return scene


def run_to_its_step(scene: Scene, analyser: Analyser) -> None:
    """Leaves the checkpoints of the run in `analyser`."""
    trainer = trainer_in(analyser.memory, learner_of(scene.method))
    for _, state in _stages(scene, trainer, 64, scene.run.step, "step {step:,} of {last:,}"):
        if state.status == "diverged":
            break


def _stages(
    scene: Scene, trainer: Trainer, stride: int, last: int, progress: str
) -> Iterator[tuple[int, RunState]]:
    """The run at multiples of `stride`, each about a quarter further than the one before, up to `last`."""
    step, reported = 0, time.monotonic()
    while step < last:
        step = min(step + stride * (1 + step // stride // 4), last)
        state = trainer.state(scene.run.at(step), scene.data)
        if time.monotonic() - reported >= SECONDS_BETWEEN_REPORTS:
            tell(progress.format(step=step, last=last, errors=state.errors))
            reported = time.monotonic()
        yield step, state
