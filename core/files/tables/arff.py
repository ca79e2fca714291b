"""Weka's ARFF: attributes that name the columns, then rows of comma-separated text.

SciPy reads the attributes. Its reader of rows knows no string attributes and no letters beyond ASCII, and
names no line in its errors, so the rows are read as any other delimited text is.
"""

import io
import re

from .binary import on_failure
from .delimited import Delimited, Lines, first_lines
from .grid import GridBody
from .limits import MAX_COLUMNS, SPARE_ROWS, check_columns

_STRING_KIND = re.compile(r"\sstring\s*$", re.I)
_SINGLE_QUOTED = re.compile(r"(^|,)\s*'((?:[^'\\]|\\.)*)'\s*(?=,|$)")


def is_arff(lines: Lines) -> bool:
    return any(line.lstrip().lower().startswith("@relation") for line in first_lines(lines)[:1])


def arff_body(lines: Lines) -> tuple[GridBody, int | None]:
    """The data, and the column of Weka's class: the last attribute, if it lists its values."""
    from scipy.io.arff import loadarff

    head = [line.strip() for line in lines[: MAX_COLUMNS + 2 * SPARE_ROWS]]
    check_columns(sum(line.lower().startswith("@attribute") for line in head))
    start = next((at for at, line in enumerate(head) if line.lower().startswith("@data")), None)
    if start is None:
        raise ValueError("The ARFF file has no line “@data”.")
    declared = [_STRING_KIND.sub(" numeric", line) for line in head[:start] if line.startswith("@")]
    with on_failure("The attributes of the ARFF file cannot be read"):
        _, attributes = loadarff(io.StringIO("\n".join([*declared, "@data\n"])))
    rows = [_SINGLE_QUOTED.sub(_double_quoted, line) if "'" in line else line for line in lines[start + 1 :]]
    if "relational" in attributes.types() or any(line.lstrip().startswith("{") for line in rows[:SPARE_ROWS]):
        raise ValueError(
            "A sparse or relational ARFF file cannot be read. In Weka's Explorer, save it as CSV."
        )
    header = ",".join(_in_quotes(name.strip("\"'")) for name in attributes.names())
    # Blank lines stand for the attributes, so that messages give the file's own line numbers.
    body = GridBody(Delimited(Lines("\n" * start + "\n".join([header, *rows])), ","), ".", True)
    return body, len(attributes.names()) - 1 if attributes.types()[-1:] == ["nominal"] else None


def _double_quoted(cell: re.Match[str]) -> str:
    return cell[1] + _in_quotes(re.sub(r"\\(.)", r"\1", cell[2]))


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
