"""The window's side of a worker. The newest request wins, and no request can block the next for long."""

import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from core.scene import Scene

from .process import start_process
from .wire import CANCEL, IDLE, LENGTH, Done, Failure, Progress, Ready, Sender, framed

IDLE_AFTER = 0.1
"""Seconds without a request after which a drag is taken to be over."""
SUSPENDED_AFTER = 2.0
"""Seconds between two ticks of the watchdog which show that the program was suspended."""


@dataclass(frozen=True)
class _Request:
    job: Callable[..., Any]
    scene: Scene
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    failed: Callable[[Failure], None]


class Worker(QObject):
    progressed = Signal(object)
    """The fraction that is done, or None if it is unknown."""

    cancel_after = 1.0
    """Seconds before a job is cancelled for a newer one. After twice this time its process is killed."""
    progress_timeout = 10.0
    """Seconds without a report of progress after which a job counts as hung."""

    def __init__(self, parent: QObject, process: QProcess | None = None) -> None:
        super().__init__(parent)
        self._process: QProcess | None = None
        self._sender = Sender()
        self._running: _Request | None = None
        self._waiting: _Request | None = None
        self._expected: int | None = None
        self._is_ready = self._has_reported = False
        self._started_at = self._last_message_at = self._asked_to_stop = self._checked_at = 0.0
        self._watchdog = QTimer(self, interval=100)
        self._watchdog.timeout.connect(self._check_timeouts)
        if process:
            self._attach(process)

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def process_id(self) -> int | None:
        return self._process.processId() if self._process else None

    def submit(
        self,
        job: Callable[..., Any],
        scene: Scene,
        *arguments: Any,
        done: Callable[[Any], None],
        failed: Callable[[Failure], None],
    ) -> None:
        """Run `job(scene, *arguments)`, where `job` can be pickled.

        A request may go unanswered if a newer one replaces it.
        """
        self._waiting = _Request(job, scene, arguments, done, failed)
        self._send()

    def cancel(self) -> None:
        if newest := self._waiting or self._running:
            self.close()
            newest.failed(Failure("Stopped.", cancelled=True))

    def close(self) -> None:
        """Drop all work at once. A later request starts a new process."""
        self._waiting = None
        self._kill()

    def _attach(self, process: QProcess) -> None:
        self._process, self._sender, self._expected = process, Sender(), None
        self._is_ready = False
        process.setParent(self)
        process.readyReadStandardOutput.connect(self._read)
        process.errorOccurred.connect(self._died)
        process.finished.connect(self._died)

    def _kill(self) -> None:
        process, self._process, self._running = self._process, None, None
        self._watchdog.stop()
        if process:
            process.readyReadStandardOutput.disconnect(self._read)
            process.errorOccurred.disconnect(self._died)
            process.finished.disconnect(self._died)
            process.kill()
            process.waitForFinished(1000)
            process.deleteLater()

    def _send(self) -> None:
        if self._running or not (request := self._waiting):
            return
        if not self._process:
            self._attach(start_process())
        assert self._process
        self._waiting = None
        self._process.write(self._sender.request(request.job, request.scene, request.arguments))
        self._running = request
        self._started_at = self._last_message_at = self._checked_at = time.monotonic()
        self._asked_to_stop, self._has_reported = 0.0, False
        self._watchdog.start()
        if self._process.state() == QProcess.ProcessState.Running:
            # Without blocking. Qt would otherwise hold the request back until the next paint is over.
            self._process.waitForBytesWritten(0)

    def _read(self) -> None:
        while (process := self._process) and process.bytesAvailable() >= (self._expected or LENGTH.size):
            if self._expected is None:
                (self._expected,) = LENGTH.unpack(process.read(LENGTH.size).data())
            else:
                body, self._expected = process.read(self._expected), None
                self._receive(pickle.loads(memoryview(body)))  # type: ignore[arg-type]

    def _receive(self, message: Ready | Progress | Done | Failure) -> None:
        self._last_message_at = time.monotonic()
        if isinstance(message, Ready):
            self._is_ready = True
            return
        if isinstance(message, Progress):
            self._has_reported = True
            self.progressed.emit(message.fraction)
            return
        request, self._running = self._running, None
        assert request
        # First, so that the next solve runs while this one is drawn.
        self._send()
        if isinstance(message, Done):
            request.done(message.value)
        elif not message.cancelled:
            request.failed(message)

    def _check_timeouts(self) -> None:
        now, earlier = time.monotonic(), self._checked_at
        self._checked_at = now
        if now - earlier > SUSPENDED_AFTER:
            # The worker slept too, or its reports are still unread, so its silence proves nothing.
            self._last_message_at = now
        if not (self._process and self._is_ready):
            return
        if not self._running:
            if now - self._last_message_at > IDLE_AFTER:
                self._watchdog.stop()
                self._process.write(framed(IDLE))
            return
        if not self._has_reported:
            self._has_reported = True
            self.progressed.emit(None)
        if self._asked_to_stop:
            if now - self._asked_to_stop > self.cancel_after:
                self._abandon("")
        elif self._waiting and now - self._started_at > self.cancel_after:
            self._asked_to_stop = now
            self._process.write(framed(CANCEL))
        elif now - self._last_message_at > self.progress_timeout:
            self._abandon("The calculation did not return and was abandoned.")

    def _died(self) -> None:
        self._abandon("The calculation stopped unexpectedly.")

    def _abandon(self, why: str) -> None:
        request = self._running
        self._kill()
        if self._waiting:
            self._send()
        elif request:
            request.failed(Failure(why))
