"""The settings of Widrow-Hoff and the perceptron."""

from dataclasses import replace
from functools import partial

from core.scene import Scene
from core.stepped import RunState
from core.text import brief

from ..document import Document
from ..playback import Player
from . import transport
from .rows import Get, Put, Row, action, choice, layer_switch, note, number, numbers, segments, slider, switch

FOLD = "stepped_settings"
CRAWLING_CONDITION = 1e4
MODES = {
    "online": ("Online", "One point a step: w ← w − ρ (g(x) − t) x"),
    "batch": ("Batch", "All the points a step: w ← w − ρ Σ (g(x) − t) x"),
}
TEACHERS = {
    "plus_minus": ("±1", "Teacher signals +1 and −1, with the boundary at g = 0"),
    "one_zero": ("1 / 0", "Teacher signals 1 and 0, with the boundary at g = 0.5"),
}
SCHEDULES = {"fixed": "Fixed rate", "decaying": "Decaying rate", "normalised": "Normalised LMS"}


def _rule(name: str) -> tuple[Get, Put]:
    return lambda scene: getattr(scene.run.rule, name), lambda scene, value: scene.with_rule(**{name: value})


def _is_stepped(scene: Scene) -> bool:
    return scene.is_stepped


def _is_lms(scene: Scene) -> bool:
    return scene.method == "widrow_hoff"


def _is_online(scene: Scene) -> bool:
    return scene.is_stepped and scene.run.rule.mode == "online"


def _start(scene: Scene) -> tuple[float, float, float]:
    return scene.run.start[0] if scene.run.start else (0.0, 0.0, 0.0)


def _limit_note(state: RunState | None) -> str:
    if state is None:
        return "\n"
    condition = f"Condition number {brief(state.condition)}"
    if state.rate_limit is None:
        return f"No rate diverges\n{condition}"
    limit = "Stable only below" if state.rule.mode == "batch" else "Sure to be safe below"
    return f"{limit} {brief(state.rate_limit)} (red mark)\n{condition}"


def main_rows(document: Document, player: Player) -> list[Row]:
    def rate(scene: Scene) -> float:
        state = document.frame.result.run
        return scene.run.rule.rate or (state.stable_rate if state else 1.0)

    def span(scene: Scene) -> tuple[float, float, float | None]:
        if (state := document.frame.result.run) is None:
            return 1e-4, 10.0, None
        anchor = state.rate_limit or state.stable_rate
        return min(anchor / 1e3, state.stable_rate / 3), anchor * 20, state.rate_limit

    def crawls(scene: Scene) -> bool:
        state = document.frame.result.run
        if not _is_lms(scene) or state is None or scene.run.rule.standardise:
            return False
        return state.condition > CRAWLING_CONDITION

    return [
        Row(
            "mode",
            "Updates",
            "One point at a time, or all together",
            segments(MODES, *_rule("mode")),
            _is_stepped,
        ),
        Row("transport", "Run", "Move the run", partial(transport.buttons, player), _is_stepped),
        Row(
            "speed",
            "Speed",
            "How fast Play goes. It gathers pace until you set it",
            partial(transport.speed, player),
            _is_stepped,
        ),
        Row(
            "rate",
            "Rate ρ",
            "The factor on each update. It is chosen to be stable until you set it",
            slider(rate, _rule("rate")[1], span),
            _is_stepped,
        ),
        Row(
            "limit",
            "Stability",
            "Batch is stable for ρ < 2/λmax, and online is safe for ρ < 2/max‖x‖². "
            "The condition number λmax/λmin is roughly how many batch steps a run needs",
            note(lambda scene: _limit_note(document.frame.result.run)),
            _is_lms,
        ),
        Row(
            "crawl",
            "Too slow? Standardise the inputs",
            "With so large a condition number, J's bowl is a narrow valley and the run crawls along it",
            action(lambda scene: scene.with_rule(standardise=True, rate=None)),
            crawls,
        ),
    ]


def folded_rows(document: Document, player: Player) -> list[Row]:
    def with_automatic_rate(scene: Scene, automatic: bool) -> Scene:
        state = document.frame.result.run
        return scene.with_rule(rate=None if automatic or not state else state.stable_rate)

    rows = [
        Row(
            "automatic_rate",
            "Choose a stable rate",
            "ρ follows the points, and stays inside the limit",
            switch(lambda scene: scene.run.rule.rate is None, with_automatic_rate),
            _is_stepped,
        ),
        Row(
            "pace",
            "Gather pace while playing",
            "Begin slowly, then ever faster",
            partial(transport.pace, player),
            _is_stepped,
        ),
        Row(
            "schedule",
            "Schedule",
            "A decaying rate closes in on the optimum. Normalised LMS divides ρ by ‖x‖² at each online step",
            choice(lambda scene: SCHEDULES, *_rule("schedule")),
            _is_stepped,
        ),
        Row(
            "teacher",
            "Teacher",
            "The outputs that g should give",
            segments(TEACHERS, *_rule("teacher")),
            _is_lms,
        ),
        Row(
            "start",
            "Start",
            "The weights w₀, w₁ and w₂ at step 0. Changing them resets the run",
            numbers(
                ("w₀", "w₁", "w₂"), _start, lambda scene, row: replace(scene, run=scene.run.with_start([row]))
            ),
            lambda scene: scene.is_stepped and scene.data.is_two_class,
        ),
        Row(
            "shuffle",
            "Shuffle each epoch",
            "Present the points in a new order each time",
            switch(*_rule("shuffle")),
            _is_online,
        ),
        Row(
            "seed",
            "Order seed",
            "The same seed gives the same orders",
            number(*_rule("seed"), whole=True),
            lambda scene: _is_online(scene) and scene.run.rule.shuffle,
        ),
        Row("bias", "Learn the bias w₀", "Without it, w₀ is 0", switch(*_rule("bias")), _is_stepped),
        Row(
            "standardise",
            "Standardise the inputs",
            "Learn on (x − mean)/σ, which rounds the bowl. The weights are still shown in your units",
            switch(*_rule("standardise")),
            _is_stepped,
        ),
        Row(
            "residuals",
            "Show residuals",
            "From each point to where g equals its teacher signal",
            layer_switch("residuals"),
            _is_lms,
        ),
        Row(
            "discriminants",
            "Show each class's own line",
            "Where each gᵢ is halfway between the teacher signals",
            layer_switch("discriminants"),
            lambda scene: scene.is_stepped and not scene.data.is_two_class,
        ),
        Row(
            "line_at_zero",
            "Mistake: draw the line at g = 0",
            "With teacher signals 1 and 0 the boundary belongs at g = 0.5",
            switch(*_rule("line_at_zero")),
            lambda scene: _is_lms(scene) and scene.run.rule.teacher == "one_zero",
        ),
        Row(
            "partial_sums",
            "Mistake: update inside the sum",
            "Apply every partial sum of the gradient, which is not steepest descent",
            switch(*_rule("partial_sums")),
            lambda scene: _is_lms(scene) and scene.run.rule.mode == "batch",
        ),
    ]
    return [replace(row, fold=FOLD) for row in rows]
