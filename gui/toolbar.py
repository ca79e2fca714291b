"""The toolbar: examples, tools, the active class, and a one-line hint."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton

from core.arrays import MAX_CLASSES

from .appearance import appearance
from .canvas.plane import Plane
from .canvas.symbols import class_icon
from .commands.points import EXAMPLES, TOOLS
from .commands.table import CommandTable
from .icons import icon
from .widgets import as_caption, button, describe, label

ICONS = (
    {f"tool_{tool}": tool for tool in TOOLS}
    | {"add_class": "plus"}
    | {key: key for key in ("snap", "fit", "undo", "redo")}
)


class Toolbar(QToolBar):
    def __init__(self, table: CommandTable, plane: Plane) -> None:
        super().__init__("Tools")
        self._table, self._plane, self._document = table, plane, plane.document
        self._shown: object = None
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        examples = button("Examples     ", "Ready-made points to start from", lambda: None)
        examples.setMenu(table.menu(EXAMPLES))
        self.addWidget(examples)
        self.addSeparator()
        for tool in TOOLS:
            self._add(f"tool_{tool}").setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addSeparator()
        self.classes = [self._add_class(index) for index in range(MAX_CLASSES)]
        self._add("add_class")
        self.addSeparator()
        for key in ("snap", "fit", "undo", "redo"):
            self._add(key)
        self.hint = label(role="muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hint.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.hint.setMinimumWidth(1)
        self.hint.setIndent(6)
        self.hint.setWordWrap(True)
        self.hint.setMaximumHeight(32)
        self.addWidget(self.hint)
        for signal in (
            self._document.changed,
            self._document.pointed,
            plane.tool_changed,
            appearance().changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def button(self, action: QAction) -> QToolButton:
        widget = self.widgetForAction(action)
        assert isinstance(widget, QToolButton)
        return widget

    def _add(self, key: str) -> QToolButton:
        action = self._table.actions[key]
        command = next(command for _, command in self._table.listed if command.key == key)
        action.setIconVisibleInMenu(False)
        self.addAction(action)
        keys = f" ({command.shortcuts[0]})" if command.shortcuts else ""
        describe(self.button(action), command.text, f"{command.tip.rstrip('.')}{keys}")
        action.setToolTip(self.button(action).toolTip())
        return self.button(action)

    def _add_class(self, index: int) -> QAction:
        action = QAction(self, checkable=True)
        action.triggered.connect(lambda: self._activate(index))
        self.addAction(action)
        chip = self.button(action)
        chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.customContextMenuRequested.connect(lambda at: self._ask_about_class(index, chip.mapToGlobal(at)))
        describe(
            chip, f"Class {index + 1}", "The class that a click adds (C). Right-click to rename or remove it"
        )
        action.setToolTip(chip.toolTip())
        return action

    def _activate(self, index: int) -> None:
        self._shown = None
        self._document.activate_class(index)

    def _ask_about_class(self, index: int, at: QPoint) -> None:
        self._activate(index)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._table.actions[key] for key in ("rename_class", "remove_class", "swap_signs")])
        menu.popup(at)

    def _refresh(self) -> None:
        theme, names, tool = appearance().theme, self._document.scene.data.class_names, self._plane.stage.tool
        if self._shown == (shown := (theme, names, tool, self._document.active_class)):
            return
        self._shown = shown
        self.hint.setText(TOOLS[tool][2])
        for key, name in ICONS.items():
            self._table.actions[key].setIcon(icon(name))
        for index, action in enumerate(self.classes):
            action.setVisible(index < len(names))
            action.setChecked(index == self._document.active_class)
            if index < len(names):
                short = self.fontMetrics().elidedText(
                    names[index], Qt.TextElideMode.ElideRight, 260 // len(names)
                )
                action.setIconText(as_caption(short))
                action.setIcon(class_icon(theme, index))
