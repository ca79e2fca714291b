"""The learning curve, which is also the run's timeline."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QSizePolicy

from core.arrays import Floats
from core.stepped import History, RunState
from core.text import ROUNDING_NOISE, number

from ..appearance import appearance
from ..canvas.strokes import pen
from ..canvas.symbols import Symbol
from ..controls.inputs import TextField
from ..document import Document
from ..widgets import describe, label, side_by_side
from .chart import GUTTER, Chart, Plot, Scale, log_scale, scale_from_zero
from .drawn import DrawnPanel
from .page import MARGIN, Page
from .timeline import Timeline

MOST_DOTS = 60


class CurvePanel(DrawnPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.charts = Chart(), Chart()
        self.timeline = Timeline(self)
        self.watch(self.timeline)
        self._step = TextField()
        describe(self._step, "Go to step", "Type any step, earlier or later")
        self._step.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._step.entered.connect(self._go_to_typed)
        self.add_controls(side_by_side(label("Step", "muted"), self._step))

    def ask(self) -> None:
        self.timeline.follow(self.document.frame)
        state = self.document.frame.result.run
        self._step.setFixedWidth(round(86 * appearance().theme.scale))
        self._step.show_number(state.step if state else 0)

    def draw(self, page: Page) -> None:
        frame, theme = self.document.frame, page.theme
        if not (state := frame.result.run):
            page.say(frame.result.sentence)
            return
        if not (past := self.answer(page, self.timeline)):
            return
        last = scale_from_zero([self.timeline.furthest, 10], whole=True).high
        steps, split = Scale(-0.012 * last, last, "Step", whole=True), 0.55 * page.width
        height = page.height - 44 - 44
        boxes = (
            QRectF(GUTTER + 12, 44, split - GUTTER - 24, height),
            QRectF(split + GUTTER, 44, page.width - split - GUTTER - MARGIN, height),
        )
        scales = _cost_scale(past, state), scale_from_zero([past.errors.max(), state.errors], whole=True)
        plots = [
            chart.draw(page, box, steps, up)
            for chart, box, up in zip(self.charts, boxes, scales, strict=True)
        ]
        is_lms = state.rule.learner == "widrow_hoff"
        name = "Squared error J" if is_lms else "Criterion J"
        x = _title(page, boxes[0], name, number(state.cost, scale=1e-8), "cost")
        _title(page, boxes[1], "Errors", f"{state.errors:,}", "errors")
        if is_lms:
            floor = pen(theme.pins[1], theme.width(1.5), (4, 2.5))
            with plots[0].inside():
                plots[0].level(state.least_cost, floor)
            text = f"Least-squares floor {number(state.least_cost, scale=1e-8)}"
            page.entry(max(x + 16, boxes[0].left() + 190), 30, floor, text, key="floor")
        _trace(plots[0], past, past.costs, state.step, state.cost)
        _trace(plots[1], past, past.errors.astype(float), state.step, state.errors)
        for plot in plots:
            plot.on_drag(lambda place: self._go_to(min(max(round(place[0]), 0), self.timeline.furthest)))
        page.note(boxes[0].left(), page.height - 9, self._remark(page, past, state), key="remark")

    def _remark(self, page: Page, past: History, state: RunState) -> str:
        spacing = int(past.steps[1]) if len(past.steps) > 2 else 1
        sampled = f" One step in {spacing:,} is drawn." if spacing > 1 else ""
        if page.is_figure:
            return f"The cursor is at step {state.step:,}.{sampled}"
        if not self.timeline.furthest:
            return "Step or play, and the curves appear."
        return f"Drag to any earlier step. Change a setting there, and the run goes on from it.{sampled}"

    def _go_to(self, step: int) -> None:
        self.document.adjust(lambda scene: scene.at_step(step))

    def _go_to_typed(self, text: str) -> None:
        digits = text.strip().replace(",", "")
        if digits.isdecimal() and len(digits) < 100:
            self._go_to(int(digits))
            self._step.clearFocus()
        else:
            self.document.complain(f"“{text}” is not a step. Type a whole number, such as 250.")


def _cost_scale(past: History, state: RunState) -> Scale:
    """Logarithmic once J spans more than a straight scale can show."""
    costs = np.append(past.costs, state.cost)
    lowest = max(state.least_cost, float(costs.min()) / 10, 1e-16 * float(costs.max()))
    if state.rule.learner == "widrow_hoff" and costs.max() > 30 * lowest > 0:
        floor = state.least_cost if state.least_cost > ROUNDING_NOISE else lowest
        return log_scale(np.append(costs.clip(min=lowest), floor))
    return scale_from_zero(costs)


def _title(page: Page, box: QRectF, name: str, value: str, key: str) -> float:
    x = page.text(box.left(), 30, name, bold=True)
    return page.text(x + 10, 30, value, colour=page.theme.accent, bold=True, key=key)


def _trace(plot: Plot, past: History, values: Floats, step: int, value: float) -> None:
    """The steps after this one are faint."""
    theme, before, after = plot.page.theme, past.steps < step, past.steps > step
    width = theme.width(1.6)
    with plot.inside(5):
        later = pen(theme.wash(theme.ink, 0.3), width)
        plot.trail(np.append(step, past.steps[after]), np.append(value, values[after]), later)
        plot.trail(
            np.append(past.steps[before], step), np.append(values[before], value), pen(theme.ink, width)
        )
        if len(values) <= MOST_DOTS:
            plot.dots(past.steps[before], values[before], Symbol("circle", 2.4, theme.ink))
        plot.upright(step, pen(theme.accent, theme.width(1.3)))
        plot.dots(step, value, Symbol("circle", 4.5, theme.accent, theme.paper))
