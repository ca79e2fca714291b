"""A copy of unsaved work, which outlives a crash.

Each window has a folder of its own and holds a lock on it. A folder whose lock is free is a dead window's.
"""

import math
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QDateTime, QFileInfo, QLockFile, QObject, QStandardPaths, QTimer

from core.files.scenes import SUFFIX, Contents

from ..document import Document
from ..worker.client import Worker
from .jobs import RECOVERY_WORK, Origin, recovery_origin, write_recovery

DELAY_MS = 1000
POINTS_PER_EXTRA_MS = 100
"""A million points take seconds to write, so they are written less often."""


def recovery_folder() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("XDG_DATA_HOME") or shared, "Marginlab", "recovery")


@dataclass(frozen=True)
class Slot:
    """A folder, and the lock that keeps other windows out of it."""

    folder: Path
    lock: QLockFile

    @classmethod
    def claim(cls, folder: Path) -> "Slot | None":
        lock = QLockFile(f"{folder}.lock")
        # A lock is stale when its process has gone, never by age.
        lock.setStaleLockTime(0)
        return cls(folder, lock) if lock.tryLock(0) else None

    @property
    def work(self) -> Path:
        return self.folder / RECOVERY_WORK

    @property
    def origin(self) -> Origin:
        return recovery_origin(self.folder)

    @property
    def time(self) -> QDateTime:
        return QFileInfo(self.work).lastModified()

    @property
    def description(self) -> str:
        return f"“{self.origin.name}” from {self.time.toString('d MMMM, HH:mm')}"

    @property
    def aside(self) -> Path:
        return self.folder.with_suffix(SUFFIX)

    def set_aside(self) -> None:
        """Keep a file that cannot be read, but do not offer it at every launch."""
        with suppress(OSError):
            self.work.rename(self.aside)
            self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


def abandoned() -> list[Slot]:
    """The work of dead windows, newest first. Each stays locked until it is unlocked or dropped."""
    slots = []
    for folder in recovery_folder().glob("window-" + "?" * 12):
        if slot := Slot.claim(folder):
            if slot.work.exists():
                slots.append(slot)
            else:
                slot.remove()
    return sorted(slots, key=lambda slot: -slot.time.toMSecsSinceEpoch())


class Recovery(QObject):
    def __init__(self, parent: QObject, document: Document, origin: Callable[[], Origin]) -> None:
        super().__init__(parent)
        self._document, self._origin = document, origin
        self._slot: Slot | None = None
        self.kept: Contents | None = None
        """What the copy on the disk holds."""
        self._has_complained = self._is_closed = False
        self._worker = Worker(self)
        self._worker.longest_silence = math.inf
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        document.changed.connect(self._follow)

    def adopt(self, slot: Slot) -> None:
        """Carry on in a dead window's folder, so that its work is at no moment without a copy."""
        self.discard()
        self._slot, self.kept = slot, self._document.contents

    def discard(self) -> None:
        self._timer.stop()
        if self._worker.busy:
            self._worker.close()
        if self._slot:
            self._slot.remove()
        self._slot = self.kept = None

    def close(self) -> None:
        self._is_closed = True
        self.discard()
        self._worker.close()

    def _follow(self) -> None:
        if self._is_closed or not self._document.is_modified:
            self.discard()
        elif not self._timer.isActive() and self._document.contents is not self.kept:
            self._timer.start(DELAY_MS + len(self._document.scene.data) // POINTS_PER_EXTRA_MS)

    def _write(self) -> None:
        if self._worker.busy:
            self._follow()
            return
        self._slot = self._slot or _new_slot()
        if not self._slot:
            self._complain(f"The folder {recovery_folder()} cannot be written to.")
            return
        contents = self._document.contents
        self._worker.submit(
            write_recovery,
            contents.scene,
            contents.lesson,
            contents.slide,
            self._slot.folder,
            self._origin(),
            done=lambda _: setattr(self, "kept", contents),
            failed=lambda failure: self._complain(failure.message),
        )

    def _complain(self, reason: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            self._document.complain(f"Unsaved work would not survive a crash, so save often. {reason}")


def _new_slot() -> Slot | None:
    with suppress(OSError):
        recovery_folder().mkdir(parents=True, exist_ok=True)
        # The lock comes first, or another window might clear the empty folder away.
        if slot := Slot.claim(recovery_folder() / f"window-{os.urandom(6).hex()}"):
            slot.folder.mkdir(mode=0o700)
            return slot
    return None
