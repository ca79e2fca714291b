"""The path over C, as structural risk minimisation: capacity on the left, empirical risk on the right."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from core.arrays import Floats
from core.scene import Scene
from core.studies import CPath
from core.studies.path import path_and_reading
from core.text import brief, number, to_figures

from ..canvas.strokes import pen
from ..canvas.symbols import Symbol
from ..document import Document
from .chart import GUTTER, Chart, Scale, log_scale, scale_from_zero
from .drawn import NARROW, DrawnPanel
from .page import MARGIN, NOTE, Page, shortened

CHARTS = 5
LEAST_PITCH = 166


@dataclass(frozen=True)
class Series:
    chart: int
    name: str
    values: Floats
    unit: str = ""
    is_second: bool = False


def _series(path: CPath) -> list[Series]:
    series = [Series(0, "Margin width", path.width), Series(1, "‖w‖²", path.squared_norm)]
    if path.capacity is not None:
        series.append(Series(1, "R²‖w‖²", path.capacity, is_second=True))
    series += [
        Series(2, "Support vectors", path.support.astype(float), "count"),
        Series(3, "Total slack Σξ", path.slack),
        Series(4, "Training error", 100 * path.training_error, "%"),
    ]
    if path.test_error is not None:
        series.append(Series(4, "Test error", 100 * path.test_error, "%", is_second=True))
    return series


def _reading(series: Series) -> str:
    value = float(series.values[0])
    return {"count": f"{value:,.0f}", "%": f"{value:.1f}%"}.get(series.unit, number(value, 3))


class PathPanel(DrawnPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.charts = [Chart() for _ in range(CHARTS)]
        self._path = self.study(path_and_reading, pause_ms=80)

    def least_size(self) -> tuple[float, float]:
        return NARROW, 230

    def ask(self) -> None:
        self._path.ask(self.document.frame.scene)

    def live_part(self) -> object:
        return self.document.scene.svm

    def follow(self) -> None:
        self.point()

    def draw(self, page: Page) -> None:
        if not (answer := self.answer(page, self._path)):
            return
        (path, reading), theme, settings = answer, page.theme, self.document.scene.svm
        every, here = _series(path), {each.name: each for each in _series(reading)} if reading else {}
        # A narrow page goes without the count of support vectors.
        shown = range(CHARTS) if page.width >= CHARTS * LEAST_PITCH + MARGIN else (0, 1, 3, 4)
        pitch = (page.width - MARGIN - 4) / len(shown)
        lefts = {index: 4 + pitch * place + GUTTER for place, index in enumerate(shown)}
        _group(page, lefts[0], lefts[3] - GUTTER, "Capacity", "a large C narrows the margin")
        _group(page, lefts[3], lefts[4] + pitch - GUTTER, "Empirical risk", "and fits these points better")
        across = Scale(float(path.C[0]), max(float(path.C[-1]), 1.01 * float(path.C[0])), "C", log=True)
        for index in shown:
            box = QRectF(lefts[index], 70, pitch - GUTTER, page.height - 70 - 44)
            own = [each for each in every if each.chart == index]
            values = np.concatenate([each.values for each in own])
            unit = own[0].unit
            up = (
                log_scale(values)
                if index < 2
                else scale_from_zero(values, unit == "count", unit * (unit == "%"))
            )
            plot = self.charts[index].draw(page, box, across, up)
            plot.on_drag(lambda place: self._set_c(float(place[0])), "Drag to set C")
            with plot.inside(5):
                if settings.margin != "hard":
                    plot.upright(settings.C, pen(theme.accent, theme.width(1.3)))
                for each in own:
                    colour = theme.pins[2] if each.is_second else theme.ink
                    stroke = pen(colour, theme.width(1.7), (3.5, 1.5) if each.is_second else ())
                    C, values = path.C, each.values
                    if reading and each.name in here:
                        # The curve passes through the reading, which may lie between its samples.
                        at = np.searchsorted(C, reading.C)
                        C, values = np.insert(C, at, reading.C), np.insert(values, at, here[each.name].values)
                    plot.curve(C, values, stroke)
                    if reading and each.name in here and np.isfinite(here[each.name].values[0]):
                        plot.dots(
                            reading.C, here[each.name].values, Symbol("circle", 3.6, colour, theme.paper)
                        )
            for line, each in enumerate(own):
                y, left = 63 - 17 * (len(own) - 1 - line), box.left() - 20
                colour = theme.pins[2] if each.is_second else theme.ink
                page.entry(
                    left, y, pen(colour, theme.width(1.7), (3.5, 1.5) if each.is_second else ()), each.name
                )
                if each.name in here:
                    text = _reading(here[each.name])
                    page.text(box.right(), y, text, NOTE, theme.accent, True, "right", each.name)
        x: float = MARGIN
        if reading:
            x = (
                page.text(
                    x, page.height - 9, f"C = {brief(reading.C[0], 5)}", NOTE, theme.accent, True, key="C"
                )
                + 12
            )
        radius = f" R = {brief(path.circle.radius)}, of the smallest enclosing circle." if path.circle else ""
        page.note(
            x, page.height - 9, shortened(path.sentence + radius, page.width - x - 8, NOTE), key="remark"
        )

    def _set_c(self, C: float) -> None:
        def change(scene: Scene) -> Scene:
            margin = "l1" if scene.svm.margin == "hard" else scene.svm.margin
            return scene.with_svm(C=to_figures(C, 2), margin=margin)

        self.document.drag("Change C", change)


def _group(page: Page, left: float, right: float, heading: str, remark: str) -> None:
    page.note(page.text(left - 21, 21, heading, bold=True) + 10, 21, remark)
    page.rule(left - 21, 29, right, 29)
