"""What passes between the window and a worker: pickles, each led by its length."""

import io
import pickle
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from core.dataset import Dataset
from core.patch import difference
from core.scene import Scene
from core.stepped import Change

LENGTH = struct.Struct("<Q")
CANCEL = "cancel"


@dataclass(frozen=True)
class Progress:
    fraction: float | None


@dataclass(frozen=True)
class Done:
    value: Any


@dataclass(frozen=True)
class Failure:
    message: str
    details: str = ""
    """A traceback, if the failure was not foreseen."""
    cancelled: bool = False


def framed(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


class Sender:
    """Sends only what the worker lacks: the points that changed, and each bulky value once."""

    def __init__(self) -> None:
        self._data = Dataset()
        self._shared: dict[int, object] = {}

    def request(self, job: Callable[..., Any], scene: Scene, arguments: tuple[Any, ...]) -> bytes:
        call = io.BytesIO()
        pickler = _Pickler(call)
        pickler.dump((job, replace(scene, data=scene.data.without_points()), arguments))
        values = {key: None if key in self._shared else value for key, value in pickler.shared.items()}
        patch = None if scene.data is self._data else difference(self._data, scene.data)
        self._data, self._shared = scene.data, pickler.shared
        return framed((patch, values, call.getvalue()))


class Receiver:
    def __init__(self) -> None:
        self._data = Dataset()
        self._shared: dict[int, object] = {}

    def call(self, request: Any) -> Callable[[], Any]:
        patch, values, call = request
        self._data = patch.apply(self._data) if patch else self._data
        self._shared = {key: self._shared[key] if value is None else value for key, value in values.items()}
        job, shell, arguments = _Unpickler(call, self._shared).load()
        return lambda: job(replace(shell, data=self._data), *arguments)


class _Pickler(pickle.Pickler):
    def __init__(self, call: io.BytesIO) -> None:
        super().__init__(call)
        self.shared: dict[int, object] = {}

    def persistent_id(self, value: object) -> int | None:
        if type(value) is Change or (type(value) is Dataset and len(value)):
            self.shared[id(value)] = value
            return id(value)
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, call: bytes, shared: dict[int, object]) -> None:
        super().__init__(io.BytesIO(call))
        self._shared = shared

    def persistent_load(self, key: int) -> object:
        return self._shared[key]
