"""Questions for the user. None of them stops the event loop: the answer comes as a call."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget


def ask_path_to_write(
    parent: QWidget, title: str, name: str, suffix: str, then: Callable[[Path], object]
) -> None:
    suffix = suffix.removeprefix(".")
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")), f"*.{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{name}.{suffix}")
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
