"""Weight space: the contours of J over two weights, with the path so far and the optimum."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QComboBox

from core.arrays import Floats
from core.stepped import History, RunState
from core.studies.weights import Cut, Landscape, bowl_landscape, perceptron_landscape, start_at, usual_axes
from core.text import number, to_figures, vector
from core.view import Bounds, View

from ..canvas.strokes import pen
from ..canvas.symbols import Symbol
from ..document import Document
from ..theme import faded
from ..widgets import Segments, describe
from .chart import GUTTER, Chart, Plot, Scale
from .drawn import NARROW, DrawnPanel
from .page import MARGIN, NOTE, Mark, Page, shortened, text_width
from .timeline import Timeline

NAMES = ("w₀", "w₁", "w₂")
PAIRS = {
    (a, b): (f"{NAMES[a]}, {NAMES[b]}", f"{NAMES[a]} across and {NAMES[b]} up")
    for a, b in ((1, 2), (0, 1), (0, 2))
}
THIRDS = {
    "fixed": ("Third as now", "The third weight is held at its value at this step"),
    "minimised": ("Third at its best", "At each place the third weight has the value that makes J least"),
}
KEY = 270
MOST_DOTS = 60


class WeightsPanel(DrawnPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.chart = Chart(zoomable=True)
        self.timeline = Timeline(self)
        self.watch(self.timeline)
        self.timeline.changed.connect(self.refresh)
        self._criterion = self.study(perceptron_landscape, pause_ms=60)
        self._chosen, self._cut, self._view = Cut(), Cut(), View()
        self._has_chosen_axes = False
        self._pairs, self._thirds, self._classes = Segments(PAIRS), Segments(THIRDS), QComboBox()
        describe(self._classes, "Discriminant", "Whose weights are shown")
        self._pairs.chosen.connect(lambda axes: self._choose(axes=tuple(axes)))
        self._thirds.chosen.connect(lambda third: self._choose(third=third))
        self._classes.activated.connect(lambda row: self._choose(row=row))
        self.add_controls(self._pairs, self._thirds, self._classes)

    def least_size(self) -> tuple[float, float]:
        return NARROW, 215 if self.document.frame.scene.data.is_two_class else 250

    def ask(self) -> None:
        frame = self.document.frame
        self.timeline.follow(frame)
        state, data = frame.result.run, frame.scene.data
        if not state:
            return
        is_perceptron, cut = state.rule.learner == "perceptron", self._chosen
        axes = cut.axes if self._has_chosen_axes else usual_axes(state)
        cut = replace(cut, axes=axes, row=min(cut.row, len(state.weights) - 1))
        cut = cut if state.rule.bias else replace(cut, axes=(1, 2))
        self._cut = cut = replace(cut, third="fixed") if is_perceptron or not state.rule.bias else cut
        self._pairs.show_value(cut.axes)
        self._pairs.setEnabled(state.rule.bias)
        self._thirds.show_value(cut.third)
        self._thirds.setVisible(state.rule.bias and not is_perceptron)
        self._classes.setVisible(not data.is_two_class)
        names = [f"Class {shortened(name, 150)}" for name in data.class_names]
        if names != [self._classes.itemText(row) for row in range(self._classes.count())]:
            self._classes.clear()
            self._classes.addItems(names)
        self._classes.setCurrentIndex(cut.row)
        if not self.is_dragging:
            self._view = _steady_view(self._view, self._sights(state))
        if is_perceptron:
            self._criterion.ask(frame.scene, state, cut, self._surroundings(), at_once=len(data) <= 150)
        else:
            self._criterion.rest()

    def _choose(self, **changes: object) -> None:
        self._chosen = replace(self._chosen, **changes)  # type: ignore[arg-type]
        self._has_chosen_axes |= "axes" in changes
        self.chart.zoomed, self._view = None, View((0, 1e-20, 0, 1e-20))
        self.refresh()

    def _surroundings(self) -> Bounds:
        """All that the chart can show of the view, whatever its shape."""
        left, right, bottom, top = self.chart.zoomed or self._view.bounds
        if self.chart.zoomed or not self._view.equal_axes:
            return left, right, bottom, top
        x, y, half = (left + right) / 2, (bottom + top) / 2, max((right - left) / 2.5, top - bottom) / 2
        return x - 4.5 * half, x + 4.5 * half, y - 1.5 * half, y + 1.5 * half

    def _path(self, state: RunState, whole: bool = False) -> Floats:
        """(m, 2) from the start to this step."""
        past, (row, axes) = self.timeline.answer, (self._cut.row, list(self._cut.axes))
        now = state.weights[row, axes][np.newaxis]
        if not isinstance(past, History) or past.weights.shape[1] != len(state.weights):
            return now
        return np.vstack([past.weights[whole | (past.steps < state.step), row][:, axes], now])

    def _sights(self, state: RunState) -> Floats:
        is_lms = state.rule.learner == "widrow_hoff"
        goal = state.optimum[self._cut.row, list(self._cut.axes)] if is_lms else np.zeros(2)
        return np.vstack([self._path(state, whole=True), goal]).clip(-1e14, 1e14)

    def draw(self, page: Page) -> None:
        frame, theme, cut = self.document.frame, page.theme, self._cut
        if not (state := frame.result.run):
            page.say(frame.result.sentence)
            return
        key_width = max(KEY, page.controls.width())
        box = QRectF(GUTTER + 14, 28, page.width - key_width - GUTTER - 32, page.height - 54)
        (left, right, bottom, top), (across, up) = self._view.bounds, (NAMES[axis] for axis in cut.axes)
        plot = self.chart.draw(
            page, box, Scale(left, right, across), Scale(bottom, top, up), self._view.equal_axes
        )
        is_lms, path = state.rule.learner == "widrow_hoff", self._path(state)
        land = bowl_landscape(state, cut, plot.viewport.bounds) if is_lms else self._criterion.answer
        stroke = pen(theme.ink, theme.width(1.5))
        start = Symbol("circle", 4, theme.paper, theme.ink, 1.5)
        now, best = (
            Symbol("circle", 5, theme.accent, theme.paper),
            Symbol("star", 5.5, theme.pins[1], theme.paper),
        )
        legend: list[tuple[Mark, str]] = [
            (start, "Start"),
            (stroke, "Path"),
            (_contour(page), "Contours of J"),
        ]
        optimum = state.optimum[cut.row, list(cut.axes)]
        with plot.inside():
            if isinstance(land, Landscape):
                _draw_landscape(plot, land, path, is_closed=is_lms)
                if len(land.solutions):
                    legend.append(
                        (Symbol("square", 5, theme.wash(theme.pins[1], 0.3).name()), "No point pushes")
                    )
            plot.trail(path[:, 0], path[:, 1], stroke)
            if len(path) <= MOST_DOTS:
                plot.dots(path[:, 0], path[:, 1], Symbol("circle", 2.2, theme.ink))
            plot.dots(path[0, 0], path[0, 1], start)
            if is_lms:
                plot.dots(optimum[0], optimum[1], best)
            plot.dots(path[-1, 0], path[-1, 1], now)
        page.legend(box.left() + 36, 20, legend)
        plot.on_drag(partial(self._start_from, state, plot), "Click to start the run there. The wheel zooms")
        x, y = page.width - key_width, max(page.controls.bottom() + 22, 44)
        page.entry(x, y, now, f"Step {state.step:,}  {vector(path[-1])}", key="now")
        if is_lms:
            page.entry(x, y := y + 19, best, f"Optimum  {vector(optimum)}", key="optimum")
        remark = " ".join(
            [self._remark(page, state), land.note if isinstance(land, Landscape) else ""]
        ).strip()
        page.paragraph(QRectF(x, y + 10, key_width - MARGIN, page.height - y - 10), remark, key="remark")

    def _remark(self, page: Page, state: RunState) -> str:
        cut = self._cut
        third = NAMES[cut.hidden]
        if cut.third == "fixed":
            value = number(state.weights[cut.row, cut.hidden], scale=np.abs(state.weights).max())
            how = f"The contours hold {third} at its present {value}."
            best = number(state.optimum[cut.row, cut.hidden], scale=np.abs(state.optimum).max())
            if state.rule.learner == "widrow_hoff" and best != value:
                how = f"{how[:-1]}; the optimum has {best}."
        else:
            how = f"The contours give {third} its best value at each place."
        if len(state.weights) > 1:
            name = shortened(self.document.frame.scene.data.class_names[cut.row], 90)
            how = f"Class {name}. {how}"
        return how if page.is_figure else f"{how} Click to set the start."

    def _start_from(self, state: RunState, plot: Plot, place: Floats) -> None:
        start = start_at(state, self._cut, plot.viewport.tidied(place))
        self.document.drag("Set the start", lambda scene: replace(scene, run=scene.run.with_start(start)))


def _steady_view(view: View, sights: Floats) -> View:
    """It moves only when something leaves it, or when it has become far too large."""
    wanted = view.around(sights)
    low, high = np.array(view.bounds[::2]), np.array(view.bounds[1::2])
    left, right, bottom, top = wanted.bounds
    had, needed = high - low, np.array([right - left, top - bottom])
    is_roomy = had.max() > 2.2 * needed.max() if wanted.equal_axes else (had > 2.2 * needed).any()
    if (sights >= low).all() and (sights <= high).all() and not is_roomy:
        return view
    across, up = 0.15 * (right - left), 0.15 * (top - bottom)
    return replace(wanted, bounds=(left - across, right + across, bottom - up, top + up))


def _contour(page: Page) -> QPen:
    return pen(page.theme.wash(page.theme.accent, 0.5), 1)


def _draw_landscape(plot: Plot, land: Landscape, path: Floats, is_closed: bool) -> None:
    page, theme = plot.page, plot.page.theme
    contours = [(level, curve) for level, curve in land.contours if len(curve)]
    for depth, (_, curve) in enumerate(contours if is_closed else []):
        plot.area(curve, theme.wash(theme.accent, 0.02 * (depth + 1)))
    if len(land.solutions):
        plot.area(land.solutions, theme.wash(theme.pins[1], 0.3))
    stroke = _contour(page)
    for _, curve in contours:
        plot.curve(curve[:, 0], curve[:, 1], stroke)
    taken, trail = list[QRectF](), plot.pixels(path[:, 0], path[:, 1])
    room = plot.box.adjusted(26, 10, -26, -10)
    for level, curve in contours[1::2]:
        x, y = plot.pixels(*curve.T).T
        inside = np.flatnonzero(
            (x > room.left()) & (x < room.right()) & (y > room.top()) & (y < room.bottom())
        )
        if len(inside):
            at, text = (
                inside[np.abs(y[inside] - room.center().y()).argmin()],
                number(to_figures(level, 3), 3),
            )
            tag = QRectF(
                x[at] - text_width(text, NOTE - 2) / 2 - 3, y[at] - 7, text_width(text, NOTE - 2) + 6, 14
            )
            is_on_path = (np.abs(trail - (x[at], y[at])) < (tag.width() / 2 + 4, 12)).all(axis=1).any()
            if not is_on_path and not any(tag.intersects(other) for other in taken):
                taken.append(tag)
                page.shade(tag, faded(theme.paper, 0.8))
                page.text(x[at], y[at] + 4, text, NOTE - 2, theme.muted, align="centre")
