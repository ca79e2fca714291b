"""Points from delimited text, workbooks and LIBSVM files, and back to text."""

from .decoding import ENCODINGS
from .delimited import SEPARATORS
from .opening import open_table, open_text, read_points
from .points import Points
from .table import Table
from .writing import clipboard_text, csv_text, libsvm_text

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Points",
    "Table",
    "clipboard_text",
    "csv_text",
    "libsvm_text",
    "open_table",
    "open_text",
    "read_points",
]
