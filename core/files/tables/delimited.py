"""Lines of text as rows of cells, and which separator makes them so."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...arrays import MAX_COORDINATE
from .cells import COMMENT_MARKS, Cell, Row, any_number, text_of
from .columns import Columns
from .limits import MAX_COLUMNS, MAX_ROWS, SPARE_ROWS, check_columns, check_rows

SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Vertical bar", " ": "Spaces"}
"""With their names, in the order that settles a tie."""
MOST_LINES_IN_A_CELL = 100

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_QUOTED_WORD = re.compile(r'(?<!\S)"[^"\n]*"(?!\S)')
_GAP = re.compile(r"\s{2,}|\t")
_SWAP_MARKS = str.maketrans(",.", ".,")


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at characters that editors do not count as line ends.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    most = 2 * (MAX_ROWS + SPARE_ROWS)  # each row may have a blank line after it
    lines = text.strip("\ufeff\x1a").split("\n", most)
    if len(lines) > MAX_ROWS + SPARE_ROWS:
        check_rows(len(lines) - SPARE_ROWS - (lines.count("") if len(lines) <= most else 0))
    return lines


def first_lines(lines: Sequence[str]) -> list[str]:
    """Enough lines to tell the format by, with no blank ones and no comments."""
    found: list[str] = []
    size = 0
    for line in lines[:SPARE_ROWS]:
        if line.strip() and not line.lstrip().startswith(COMMENT_MARKS):
            found.append(line[: 50 * MAX_COLUMNS])
            size += len(line)
            if len(found) == 200 or (size > 20_000 and len(found) >= 8):
                break
    return found or [line[: 50 * MAX_COLUMNS] for line in lines[:20]]


def guess_separator(lines: Sequence[str]) -> str:
    """The separator that turns most of the text into numbers, in rows of one length.

    Counting numbers, not separators, is what keeps `3,38;2,60;A` from being split at its commas.
    """
    head = first_lines(lines)
    present = [mark for mark in SEPARATORS if any(mark in line for line in head)]

    def score(separator: str) -> int:
        return _yield([cells for _, cells in Delimited(head, separator).rows(0)])[0]

    return max(present, key=score, default=",")


def _yield(rows: Sequence[Sequence[Cell]]) -> tuple[int, int]:
    """How many characters are parts of numbers in the rows of the best length, and that length."""
    by_width: Counter[int] = Counter()
    for cells in rows:
        if len(cells) > 1:
            numbers = (cell for cell in cells[:MAX_COLUMNS] if any_number(cell) is not None)
            by_width[len(cells)] += sum(len(text_of(cell)) for cell in numbers)
    return max(((size, width) for width, size in by_width.items()), default=(0, 0))


def _words(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or inside.replace('""', '"') for inside, bare in _WORD.findall(line)]


def _between_gaps(line: str) -> list[str]:
    return _GAP.split(line.strip())


class Delimited:
    unit = "Line"

    def __init__(self, lines: list[str], separator: str) -> None:
        self._lines, self.separator = lines, separator
        self._split: Callable[[str], list[str]] = partial(str.split, sep=separator)
        if separator == " ":
            head = first_lines(lines)
            by_words, by_gaps = (_yield(list(map(split, head))) for split in (_words, _between_gaps))
            self._aligned_width = (by_gaps if by_gaps[0] >= by_words[0] else by_words)[1]
            self._split = self._split_at_spaces

    def __len__(self) -> int:
        return len(self._lines)

    def rows(self, start: int) -> Iterator[Row]:
        """From the line of this index on."""
        index = start
        while index < len(self._lines):
            line, used = self._lines[index], 1
            if len(line) > 1000 * MAX_COLUMNS:
                check_columns(line.count(self.separator) + 1)
            if '"' in line and self.separator != " ":
                cells, used = self._split_quoted(index)
            else:
                cells = self._split(line)
            yield index + 1, list(cells)
            index += used

    def _split_at_spaces(self, line: str) -> list[str]:
        """In aligned columns, a single space may be part of a name."""
        words = _words(line)
        if len(words) > self._aligned_width and len(cells := _between_gaps(line)) == self._aligned_width:
            return cells
        return words

    def _split_quoted(self, index: int) -> tuple[list[str], int]:
        """The cells, and how many lines they take. A line with an unclosed quote is left as one cell."""
        line = self._lines[index]
        closed = line.count('"') % 2 == 0
        stop = min(index + (1 if closed else MOST_LINES_IN_A_CELL), len(self._lines))
        lines = (self._lines[at] + "\n" * (not closed) for at in range(index, stop))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=not closed)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return [line], 1

    def _quotes_are_plain(self, text: str, last_line: str) -> bool:
        """Whether NumPy takes them as `rows` does."""
        if self.separator == " ":
            return 2 * len(_QUOTED_WORD.findall(text)) == text.count('"')
        return last_line.count('"') % 2 == 0 and ' "' not in text

    def read_clean(self, start: int, stop: int, width: int, header: list[Cell], columns: Columns) -> bool:
        """Add these lines at NumPy's speed if each is plainly a row of data; say whether they were."""
        lines = self._lines[start:stop]
        text = "\n".join(lines)
        spaces = self.separator == " "
        swap = columns.style.decimal == ","
        if (
            text.isspace()
            or not text
            or max([columns.label, *columns.numbers]) >= width
            or any(mark[0] in text and mark in text for mark in COMMENT_MARKS)
            or any(mark in text for mark in columns.style.doubtful if mark != self.separator or '"' in text)
            or ('"' in text and not self._quotes_are_plain(text, lines[-1]))
        ):
            return False
        separator = self.separator
        if swap:
            lines, separator = text.translate(_SWAP_MARKS).split("\n"), separator.translate(_SWAP_MARKS)
        # Unused columns are read too, cut to one character, so that a row of another length fails.
        kinds = (
            dict.fromkeys(range(width), "U1") | dict.fromkeys(columns.numbers, "f8") | {columns.label: "O"}
        )
        try:
            block = np.loadtxt(
                lines,
                dtype=[(str(column), kind) for column, kind in kinds.items()],
                delimiter=None if spaces else separator,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return False
        values = np.empty((len(block), len(columns.numbers)))
        for axis, column in enumerate(columns.numbers):
            values[:, axis] = block[str(column)]
        joined_lines = len(block) < len(lines) and len(block) < len(lines) - lines.count("")
        if joined_lines or (np.abs(values) > MAX_COORDINATE).any():
            return False
        labels = block[str(columns.label)].tolist()
        if swap:
            labels = [label.translate(_SWAP_MARKS) for label in labels]
        # A repeated header fails as numbers, but where only labels are read it must be looked for.
        if not columns.numbers and columns.label < len(header) and header[columns.label] in labels:
            return False
        columns.add_arrays(
            values, np.fromiter(map(columns.spellings.__getitem__, labels), np.intp, len(labels))
        )
        return True
