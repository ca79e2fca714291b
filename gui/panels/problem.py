"""The problem that the SVM solves, in its three forms, with the numbers of the solution."""

from PySide6.QtCore import QRectF

from core.result import Readout
from core.scene import SvmSettings
from core.studies import Terms, terms

from ..document import Document
from .drawn import DrawnPanel
from .page import MARGIN, Page, Spot, fitting, text_width
from .study import QUICK_POINTS

WIDTH, HEIGHT = 860, 236
CELL = 76


class ProblemPanel(DrawnPanel):
    growth = 1.4

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._terms = self.study(terms)

    def least_size(self) -> tuple[float, float]:
        return WIDTH, HEIGHT

    def ask(self) -> None:
        frame = self.document.frame
        self._terms.ask(frame.scene, frame.result, at_once=len(frame.scene.data) <= QUICK_POINTS)

    def draw(self, page: Page) -> None:
        settings = self._terms.scene.svm if self._terms.answer else self.document.scene.svm
        top, spare = (page.height - HEIGHT) / 2, (page.width - WIDTH) / 3
        lefts = MARGIN, MARGIN + 236 + spare, MARGIN + 486 + 2 * spare
        _forms(page, settings, lefts, top)
        for left in lefts[1:]:
            page.rule(left - 14, top + 10, left - 14, top + 144)
        page.rule(MARGIN, top + 154, page.width - MARGIN, top + 154)
        if answer := self.answer(page, self._terms, top + 154):
            _values(page, answer, lefts, top + 118)
            _sums(page, answer, settings, top + 179)


def _forms(page: Page, settings: SvmSettings, lefts: tuple[float, float, float], top: float) -> None:
    margin, space = settings.margin, "kernel" if settings.kernel else "linear"
    for left, heading in zip(lefts, ("Primal", "Lagrangian", "Dual"), strict=True):
        page.text(left, top + 22, heading, bold=True)
    page.formula(lefts[0] + 56, top + 22, f"f_{space}", 0.85, page.theme.muted)
    first, second = top + 55, top + 86
    page.formula(lefts[0], first, f"primal_{margin}")
    page.formula(lefts[0], second, f"primal_{margin}_2")
    page.formula(lefts[1], first, f"lagrangian_{margin}")
    page.formula(lefts[1] + 14, second, f"lagrangian_{'hard' if margin == 'hard' else 'soft'}_2")
    end = page.formula(lefts[2], first, f"dual_{space}")
    if margin == "l2":
        page.formula(end + 3, first, "dual_ridge")
    page.formula(lefts[2], second, "dual_l1_2" if margin == "l1" else "dual_2")


def _values(page: Page, answer: Terms, lefts: tuple[float, float, float], top: float) -> None:
    """Under each form, its terms and what they come to."""
    found = {readout.key: readout for readout in answer.readouts}
    sums = (
        [("", "half_norm"), ("+", "penalty"), ("=", "primal")],
        [("", "balance"), ("", "gap")],
        [("", "alpha_sum"), ("−", "half_norm"), ("−", "ridge"), ("=", "dual")],
    )
    for left, parts in zip(lefts, sums, strict=True):
        for place, (sign, key) in enumerate(part for part in parts if part[1] in found):
            x = left + CELL * place
            page.text(x - 15, top + 20, sign, colour=page.theme.muted)
            _value(page, x, top, found[key], is_total=sign == "=")


def _value(page: Page, x: float, top: float, readout: Readout, is_total: bool) -> None:
    page.note(x, top, readout.name)
    size = fitting(readout.text, CELL - 17, 14)
    colour = page.theme.accent if is_total else ""
    page.text(x, top + 20, readout.text, size, colour, is_total, key=readout.key)
    page.spots.append(Spot(QRectF(x, top - 14, CELL - 16, 40), tip=readout.meaning))


def _lines(parts: tuple[str, ...], size: int, room: float) -> int:
    lines, x = 1, 0.0
    for width in (text_width(part, size) for part in parts):
        lines, x = (lines + 1, width + 5) if x + width > room else (lines, x + width + 5)
    return lines


def _sums(page: Page, answer: Terms, settings: SvmSettings, baseline: float) -> None:
    start = x = page.formula(MARGIN, baseline, "w_kernel" if settings.kernel else "w_linear") + 7
    parts = answer.w_parts
    room = page.width - MARGIN - start
    size = next((size for size in range(13, 7, -1) if _lines(parts, size, room) <= 2), 7)
    y = baseline
    for place, part in enumerate(parts):
        width = text_width(part, size)
        if x + width > page.width - MARGIN:
            x, y = start, y + 20
        if place < len(answer.w_terms):
            row = answer.w_terms[place].row
            page.link(QRectF(x - 2, y - 14, width + 4, 20), row, f"αᵢyᵢxᵢ of point {row + 1:,}")
        is_total = part.startswith("=")
        x = page.text(x, y, part, size, page.theme.accent if is_total else "", key=f"w {place + 1}") + 5
    y += 28 if y == baseline else 24
    page.link(QRectF(MARGIN - 2, y - 14, text_width(answer.b_text) + 4, 20), answer.b_row)
    page.text(MARGIN, y, answer.b_text, key="b")
