"""LIBSVM's format: `label index:value …`, in which an absent index is 0."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...progress import report
from .cells import Cell, Row, quoted
from .columns import Columns, NumberStyle
from .delimited import first_lines
from .limits import check_columns

BLOCK_LINES = 2_000
SAMPLE_CELLS = 20_000
_LABEL = r"[^\s:,;]+"
_PAIR = r"(?:0|[1-9][0-9]{0,8}|qid):[^\s:;]+"
_LINE = re.compile(rf"\s*{_LABEL}(?:\s+{_PAIR})*\s*")
_INDEX = re.compile(r"\s([0-9]{1,9}):")


def _without_comment(line: str) -> str:
    return line.partition("#")[0]


def is_libsvm(lines: Sequence[str]) -> bool:
    head = [line for line in map(_without_comment, first_lines(lines)) if len(line.split()) > 1]
    return 2 * sum(_LINE.fullmatch(line) is not None for line in head) > len(head)


class LibsvmBody:
    """Column 0 is the label, and the features follow in the order of their indices."""

    note = ""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        indices = {1}
        for start in self._blocks():
            text = "\n".join(map(_without_comment, lines[start : start + BLOCK_LINES]))
            indices.update(map(int, set(_INDEX.findall(text))))
        features = range(min(indices), max(2, *indices) + 1)  # scikit-learn counts from 0
        check_columns(len(features))
        self._keys = ["label", *map(str, features)]
        self.names = ("label", *(f"feature {index}" for index in features))
        wanted = min(200, SAMPLE_CELLS // len(features))
        self.head = self._sound_rows(range(min(wanted, len(lines))))
        self.sample = self._sound_rows(range(0, len(lines), len(lines) // wanted | 1))

    def read(self, numbers: Sequence[int], label: int) -> Columns:
        columns = Columns(numbers, label, self.names, NumberStyle(doubtful=","), "Line")
        keys = [self._keys[column] for column in (*numbers, label)]
        for start in self._blocks():
            columns.add_rows(self._rows(range(len(self._lines))[start : start + BLOCK_LINES], keys))
        return columns

    def _blocks(self) -> Iterator[int]:
        for start in range(0, len(self._lines), BLOCK_LINES):
            report(start / len(self._lines))
            yield start

    def _sound_rows(self, indices: range) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for index in indices:
            with suppress(ValueError):  # `read` reports it
                rows += (cells for _, cells in self._rows([index], self._keys))
        return rows

    def _rows(self, indices: Sequence[int], keys: Sequence[str]) -> Iterator[Row]:
        for index in indices:
            line = _without_comment(self._lines[index])
            if not (words := line.split()):
                continue
            if not _LINE.fullmatch(line):
                odd = next((word for word in words[1:] if not re.fullmatch(_PAIR, word)), words[0])
                raise ValueError(
                    f"Line {index + 1}: {quoted(odd)} does not fit LIBSVM's form, “label index:value …”."
                )
            values = dict(word.split(":") for word in words[1:])
            if len(values) < len(words) - 1:
                raise ValueError(f"Line {index + 1} gives an index twice.")
            values["label"] = words[0].removeprefix("+") or words[0]
            yield index + 1, [values.get(key, "0") for key in keys]
