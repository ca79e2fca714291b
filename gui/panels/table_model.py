"""The points as rows. Only the rows in sight are ever worked out, so their number does not matter."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from core.arrays import Indices
from core.scene import Scene
from core.studies.columns import Column, class_named, class_signed, found_columns, given_columns
from core.text import brief, number, parse_number

from ..document import Document
from ..widgets import as_caption, as_tooltip

Index = QModelIndex | QPersistentModelIndex
BLOCK = 16
TYPED = ("x1", "x2", "class", "y")
ROLE = Qt.ItemDataRole
NOWHERE = QModelIndex()


def cell_text(column: Column, place: int) -> str:
    value = column.values[place].item()
    if column.words:
        return column.words[value]
    if column.key == "row":
        return f"{value:,}"
    if math.isnan(value):
        return ""
    if column.key in ("x1", "x2"):
        # What was typed is shown in full, and what was sampled is rounded.
        return brief(value, 12 if float(f"{value:.12g}") == value else 6)
    if column.key == "y":
        return f"+{brief(value)}" if value > 0 else brief(value)
    return number(value) if abs(value) > (0 if column.key == "alpha" else 1e-12) else "0"


class PointsModel(QAbstractTableModel):
    """A line for each point in the order of the sort, and a blank one at the end for typing the next."""

    added = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.count = 0
        self.columns: list[Column] = []
        """With no values."""
        self.order: Indices | None = None
        self.sort_key: tuple[str, bool] | None = None
        """The column that gives the order, and whether it descends."""
        self.draft: dict[str, float] = {}
        self._blocks: dict[int, list[Column]] = {}

    def reload(self, order: Indices | None) -> None:
        count = len(self._document.scene.data)
        self.order = order if order is not None and len(order) == count else None
        self._blocks = {}
        if count > self.count:
            self.beginInsertRows(NOWHERE, self.count + 1, count)
            self.count = count
            self.endInsertRows()
        elif count < self.count:
            self.beginRemoveRows(NOWHERE, count + 1, self.count)
            self.count = count
            self.endRemoveRows()
        if len(self._document.frame.scene.data) == count or not self.columns:
            self._show_columns(self.columns_of(np.empty(0, np.intp)))

    def _show_columns(self, columns: list[Column]) -> None:
        # Not a reset, which would close an editor under the user's hands.
        old, new = len(self.columns), len(columns)
        names = [column.name for column in self.columns]
        if new > old:
            self.beginInsertColumns(NOWHERE, old, new - 1)
            self.columns = columns
            self.endInsertColumns()
        elif new < old:
            self.beginRemoveColumns(NOWHERE, new, old - 1)
            self.columns = columns
            self.endRemoveColumns()
        self.columns = columns
        if names != [column.name for column in columns]:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, new - 1)

    def columns_of(self, rows: Indices) -> list[Column]:
        data, frame = self._document.scene.data, self._document.frame
        is_numbered_alike = len(frame.scene.data) == len(data)
        found = found_columns(frame.scene, frame.result, rows) if is_numbered_alike else []
        return given_columns(data, rows) + found

    def rows_at(self, lines: Indices) -> Indices:
        lines = lines[lines < self.count]
        return lines if self.order is None else self.order[lines]

    def row_at(self, line: int) -> int | None:
        return None if not 0 <= line < self.count else line if self.order is None else int(self.order[line])

    def line_of(self, row: int) -> int:
        return row if self.order is None else int((self.order == row).argmax())

    def cell(self, line: int, place: int) -> tuple[Column, int] | None:
        block, within = divmod(line, BLOCK)
        if line >= self.count:
            return None
        if block not in self._blocks:
            if len(self._blocks) > 64:
                self._blocks.clear()
            self._blocks[block] = self.columns_of(self.rows_at(BLOCK * block + np.arange(BLOCK)))
        columns = self._blocks[block]
        return (columns[place], within) if place < len(columns) else None

    def text(self, line: int, place: int) -> str:
        if cell := self.cell(line, place):
            return cell_text(*cell)
        key = self.columns[place].key
        return brief(self.draft[key], 12) if line == self.count and key in self.draft else ""

    def rowCount(self, parent: Index = NOWHERE) -> int:
        return 0 if parent.isValid() else self.count + 1

    def columnCount(self, parent: Index = NOWHERE) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ROLE.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == ROLE.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignLeft if column.words else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == ROLE.ToolTipRole:
            return as_tooltip(column.meaning)
        arrow = (
            ("↓ " if self.sort_key[1] else "↑ ") if self.sort_key and self.sort_key[0] == column.key else ""
        )
        return as_caption(arrow + column.name) if role == ROLE.DisplayRole else None

    def data(self, index: Index, role: int = ROLE.DisplayRole) -> Any:
        if role not in (ROLE.DisplayRole, ROLE.EditRole):
            return None
        cell = self.cell(index.row(), index.column())
        if role == ROLE.EditRole and cell and cell[0].key in ("x1", "x2"):
            return repr(float(cell[0].values[cell[1]])).removesuffix(".0")
        return self.text(index.row(), index.column())

    def can_type(self, line: int, place: int) -> bool:
        key = self.columns[place].key if 0 <= place < len(self.columns) else ""
        if line == self.count:
            return key in ("x1", "x2")
        return key in TYPED and (key != "y" or self._document.scene.data.is_two_class)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _TYPEABLE if self.can_type(index.row(), index.column()) else _FIXED

    def setData(self, index: Index, value: Any, role: int = ROLE.EditRole) -> bool:
        text, key, row = str(value), self.columns[index.column()].key, self.row_at(index.row())
        if not text.strip() or text == self.data(index, ROLE.EditRole):
            return False
        try:
            if row is None:
                self._extend_draft(key, parse_number(text))
            elif key in ("x1", "x2"):
                self._move(row, ("x1", "x2").index(key), parse_number(text))
            else:
                self._relabel(row, key, text)
        except ValueError as error:
            self._document.complain(str(error))
            return False
        return True

    def _extend_draft(self, key: str, value: float) -> None:
        self.draft[key] = value
        if len(self.draft) == 2:
            X, label, count = [[self.draft["x1"], self.draft["x2"]]], self._document.active_class, self.count
            self.added.emit()
            self._document.edit(
                "Add a point", lambda scene: _in_sight(scene.with_data(scene.data.added(X, label)), count)
            )
            if self.count > count:
                self.draft = {}

    def _move(self, row: int, axis: int, value: float) -> None:
        def change(scene: Scene) -> Scene:
            place = scene.data.X[row].copy()
            place[axis] = value
            return _in_sight(scene.with_data(scene.data.moved(np.array([row]), [place])), row)

        self._document.edit("Type a coordinate", change)

    def _relabel(self, row: int, key: str, text: str) -> None:
        data = self._document.scene.data
        signed = class_signed(data, text) if key == "y" else None
        label = class_named(data, text) if signed is None else signed
        self._document.edit(
            "Relabel", lambda scene: scene.with_data(scene.data.relabelled(np.array([row]), label))
        )


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TYPEABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


def _in_sight(scene: Scene, row: int) -> Scene:
    (x, y), (left, right, bottom, top) = scene.data.X[row].tolist(), scene.view.bounds
    return scene if left < x < right and bottom < y < top else scene.fitted()
