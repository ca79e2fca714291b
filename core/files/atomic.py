"""Writing a file so that it is either wholly new or untouched."""

import errno
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

FilePath = str | os.PathLike[str]


def write_atomically(path: FilePath, content: bytes) -> None:
    """An earlier file keeps its permissions and the links to it. An OSError leaves it as it was."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device must not be replaced by a file. A folder raises here.
            Path(path).write_bytes(content)
        else:
            with replacing(Path(os.path.realpath(path))) as file:
                file.write(content)
    except OSError as error:
        # The message names the user's file, not the temporary one.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A temporary file, which takes the place of `target` once it is wholly written."""
    try:
        mode = stat.S_IMODE(target.stat().st_mode)
    except FileNotFoundError:
        mode = None
    # Renaming asks only the folder's permission, and would overwrite a read-only file.
    if mode is not None and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    temporary = _temporary_path(target)
    try:
        with temporary.open("xb") as file:
            if mode is not None and mode != stat.S_IMODE(temporary.stat().st_mode):
                temporary.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(target.parent)


def _rename(temporary: Path, target: Path) -> None:
    try:
        temporary.replace(target)
    except PermissionError:
        if sys.platform == "win32":
            # Windows says only "Access is denied", though the folder has just accepted a new file.
            reason = "It may be open in another program. Close it there, or choose another name"
            raise PermissionError(errno.EACCES, reason) from None
        raise


def _temporary_path(target: Path) -> Path:
    """A save that is killed cannot remove its temporary file, so the next save of that file does."""
    prefix = f".marginlab-{zlib.crc32(os.fsencode(target.name)):08x}-"
    with suppress(OSError):
        for abandoned in target.parent.glob(f"{prefix}*.tmp"):
            abandoned.unlink()
    return target.with_name(f"{prefix}{os.urandom(6).hex()}.tmp")


def _sync_folder(folder: Path) -> None:
    """Make the new name survive a power cut. Windows and some network drives cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
