"""Buttons that stand for commands."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QToolButton

from ..commands.table import CommandTable
from ..widgets import describe


def command_button(table: CommandTable, key: str, text: str = "") -> QToolButton:
    """Enabled and checked as its command is, under a shorter caption."""
    action = table.actions[key]
    command = next(command for _, command in table.listed if command.key == key)
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    button = QToolButton()
    button.setText(text)
    button.setCheckable(action.isCheckable())
    describe(button, command.text, f"{command.tip} ({keys})" if keys else command.tip)

    def follow() -> None:
        button.setEnabled(action.isEnabled())
        button.setChecked(action.isChecked())

    button.clicked.connect(action.trigger)
    action.changed.connect(follow)
    follow()
    return button
