"""Files that are not text: which format each is, and the arrays in those of NumPy and MATLAB.

Nothing is ever unpickled, and sizes are checked before anything is unpacked.
"""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy

from ...progress import report
from .cells import quoted
from .limits import MAX_SHEET_CELLS, check_bytes
from .variables import Array, check_shape

NPY, MAT, ZIP, OLD_OFFICE = b"\x93NUMPY", b"MATLAB 5.0", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
START_BYTES = 512
"""Enough to tell any of these formats by."""

_IN_MATLAB = "In MATLAB, save the points as CSV with writematrix([X y], 'data.csv'), or with writetable."
_IN_R = "In R, load it and save the table as CSV with write.csv(data, 'data.csv', row.names = FALSE)."
_IN_PANDAS = "Save it as CSV, such as with pandas.{reader}(path).to_csv('data.csv', index=False)."
_PICKLED = "If you trust it, load it in Python and save it as CSV, such as with numpy.savetxt."
_UNPACK = "Unpack it first. If what it holds is not a table, save that as CSV."
_EXPORT = "Open it in the program that made it, and save the table as CSV."
_OTHER_FORMATS = (
    (rb"RD[ABX][23]\n|X\n\0\0\0[\2\3]", "an R data file", _IN_R),
    (rb"MATLAB 7\.3", "a MATLAB 7.3 file", f"{_IN_MATLAB} Or save it with the option -v7."),
    (rb"Octave-1-", "an Octave binary file", "In Octave, save it as CSV with csvwrite('data.csv', [X y])."),
    (rb"\x89HDF", "an HDF5 file", _IN_PANDAS.format(reader="read_hdf")),
    (rb"PAR1[\0-\x1f]", "a Parquet file", _IN_PANDAS.format(reader="read_parquet")),
    (rb"ARROW1\0|FEA1\0", "an Arrow or Feather file", _IN_PANDAS.format(reader="read_feather")),
    (rb"\$FL[23]@", "an SPSS file", _IN_PANDAS.format(reader="read_spss")),
    (rb"<stata_dta>|[\x71-\x73][\1\2]\x01\0", "a Stata file", _IN_PANDAS.format(reader="read_stata")),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "a SAS file", _IN_PANDAS.format(reader="read_sas")),
    (rb"SQLite format 3", "an SQLite database", "Save a table as CSV with sqlite3 -header -csv."),
    (rb"\x80[\2-\5]", "a Python pickle, which could run any code", _PICKLED),
    (rb"\0\0\x08[\1\3]\0", "an IDX file, like those of MNIST", _PICKLED.replace("If you trust it, l", "L")),
    (rb"%PDF-", "a PDF document", "Copy its table into a spreadsheet, and save that as CSV."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Save the numbers behind it as CSV."),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"BZh[1-9]1AY", "a bzip2 archive", _UNPACK),
    (rb"\xfd7zXZ", "an xz archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", "an archive", _UNPACK),
)
_OTHER_ARCHIVES = (  # by the name of one of their parts
    (r"data\.pkl$", "a PyTorch file, which could run any code", _PICKLED),
    (r"\.iwa$", "an Apple Numbers or Pages document", _EXPORT),
    (r"^(word|ppt)/", "a Word or PowerPoint document", "Copy its table and paste it, or save it as CSV."),
)
_DAMAGED_NUMPY = "This NumPy file cannot be read. It may be damaged"
_DAMAGED_MATLAB = "This MATLAB file cannot be read. It may be damaged"
_R_SUFFIXES = (".rdata", ".rda", ".rds")
_COMPRESSED_ELEMENT, _MAT_HEADER_BYTES = 15, 128


def _refusal(file: Path, kind: str, advice: str) -> ValueError:
    return ValueError(f"“{file.name}” is {kind}. Marginlab does not read that format. {advice}")


def refuse_other_formats(file: Path, start: bytes) -> None:
    for signature, kind, advice in _OTHER_FORMATS:
        if re.match(signature, start, re.DOTALL):
            if advice == _UNPACK and file.suffix.lower() in _R_SUFFIXES:  # R compresses its files
                raise _refusal(file, "an R data file", _IN_R)
            raise _refusal(file, kind, advice)


def read_variables(file: Path, start: bytes) -> dict[str, Array] | None:
    """The arrays in a NumPy or MATLAB file, by name. None for a workbook or text."""
    if start.startswith(NPY):
        with file.open("rb") as stream:
            return {"": _numpy_array(file, stream, "")}
    if start.startswith(MAT):
        return _matlab_variables(file)
    if start.startswith(ZIP):
        # The reader of workbooks reports a damaged archive.
        with suppress(BadZipFile, NotImplementedError), ZipFile(file) as archive:
            return _archive_variables(file, archive)
    return None


@contextmanager
def on_failure(message: str) -> Iterator[None]:
    """Whatever a library raises while it reads becomes a ValueError. Calamine's panics are no `Exception`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ValueError(f"{message}: {error}") from None


def _numpy_array(file: Path, stream: IO[bytes], name: str) -> Array:
    """`name` is that of a part of an archive, or empty."""
    with on_failure(_DAMAGED_NUMPY):
        is_first_version = npy.read_magic(stream) == (1, 0)
        shape, _, kind = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(
            stream
        )
    check_shape(name.removesuffix(".npy"), shape)
    check_bytes(math.prod(shape) * kind.itemsize, "Unpacked, the array")
    if kind.hasobject:
        holder = f"an archive in which {quoted(name)} holds" if name else "an array of"
        raise _refusal(file, f"{holder} pickled objects, which could run any code", _PICKLED)
    with on_failure(_DAMAGED_NUMPY):
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _archive_variables(file: Path, archive: ZipFile) -> dict[str, Array] | None:
    names = archive.namelist()
    for part, kind, advice in _OTHER_ARCHIVES:
        if any(re.search(part, name) for name in names):
            raise _refusal(file, kind, advice)
    if any(name.startswith("xl/") or name in ("content.xml", "[Content_Types].xml") for name in names):
        return None
    if not all(name.endswith(".npy") for name in names):
        raise _refusal(file, "a ZIP archive", _UNPACK)
    check_bytes(sum(part.file_size for part in archive.infolist()), f"Unpacked, “{file.name}”")
    variables = {}
    for name in names:
        report()
        with on_failure(_DAMAGED_NUMPY):
            stream = archive.open(name)
        with stream:
            variables[name.removesuffix(".npy")] = _numpy_array(file, stream, name)
    return variables


def _matlab_variables(file: Path) -> dict[str, Array]:
    from scipy.io import loadmat, whosmat

    with file.open("rb") as stream:
        with on_failure(_DAMAGED_MATLAB):
            unpacked = _unpacked_size(stream)
        check_bytes(unpacked, f"Unpacked, “{file.name}”")
        with on_failure(_DAMAGED_MATLAB):
            listing = whosmat(stream)
        for name, shape, _ in listing:
            if not name.startswith("__"):
                check_shape(name, shape)
        report()
        with on_failure(_DAMAGED_MATLAB):
            loaded = loadmat(stream)
    variables: dict[str, Array] = {}
    for name, value in loaded.items():
        if not name.startswith("__") and name != "None":  # SciPy's name for an object, such as a table
            variables |= _plain_arrays(name, value)
    if not any(array.size > 1 for array in variables.values()):
        raise ValueError(f"“{file.name}” holds no matrix. A MATLAB table cannot be read. {_IN_MATLAB}")
    return variables


def _unpacked_size(stream: IO[bytes]) -> int:
    """Each variable starts with its kind and size. A compressed one does so again once it is unpacked."""
    tag = struct.Struct("<II" if stream.read(_MAT_HEADER_BYTES).endswith(b"IM") else ">II")
    total = 0
    while len(start := stream.read(tag.size)) == tag.size:
        kind, size = tag.unpack(start)
        first = stream.read(min(size, 4096))
        stream.seek(size - len(first), io.SEEK_CUR)
        total += (
            tag.unpack(zlib.decompressobj().decompress(first, 8))[1] if kind == _COMPRESSED_ELEMENT else size
        )
    return total


def _plain_arrays(name: str, value: Any) -> dict[str, Array]:
    """A sparse matrix is filled in, a struct gives its fields, and a cell array of words becomes text."""
    if hasattr(value, "toarray"):
        check_shape(name, value.shape)
        if (cells := math.prod(value.shape)) > MAX_SHEET_CELLS:
            raise ValueError(f"{quoted(name)} has {cells:,} cells: the limit is {MAX_SHEET_CELLS:,}.")
        return {name: value.toarray()}
    if not isinstance(value, np.ndarray):
        return {}
    if value.dtype.names:
        fields = (_plain_arrays(f"{name}.{field}", value[field].flat[0]) for field in value.dtype.names)
        return {key: array for each in fields for key, array in each.items()} if value.size == 1 else {}
    if value.dtype != object:
        return {name: value}
    if all(isinstance(cell, np.ndarray) and cell.size <= 1 and cell.dtype != object for cell in value.flat):
        # Cut short, or one long cell would widen them all.
        words = [str(cell.item())[:100] if cell.size else "" for cell in value.flat]
        return {name: np.array(words).reshape(value.shape)}
    return {}
