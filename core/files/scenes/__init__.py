"""The `.marginlab` file: a scene, and perhaps a lesson. docs/files.md describes the format."""

from ..atomic import write_atomically
from .document import (
    SUFFIX,
    VERSION,
    Contents,
    Lesson,
    Slide,
    dumps,
    is_scene_file,
    loads,
    read_contents,
    write_contents,
)

__all__ = [
    "SUFFIX",
    "VERSION",
    "Contents",
    "Lesson",
    "Slide",
    "dumps",
    "is_scene_file",
    "loads",
    "read_contents",
    "write_atomically",
    "write_contents",
]
