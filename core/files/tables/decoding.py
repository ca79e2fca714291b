"""From bytes to text."""

import codecs
import re
from itertools import islice

from .delimited import split_lines

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 little-endian",
    "utf_16_be": "UTF-16 big-endian",
    "cp1252": "Windows-1252",
    "cp932": "Shift-JIS",
    "cp1256": "Windows-1256",
}
"""Those that are recognised unaided, with their usual names."""
LEGACY = ("cp1252", "cp932", "cp1256")
"""No rule tells these apart for certain, so the user is told which was taken."""

# No byte of a Shift-JIS character lies below 0x40.
_WORD = re.compile(rb"[\x40-\xff]+")


def decode(raw: bytes, encoding: str | None) -> tuple[str, str, str]:
    """The text, its encoding, and what is wrong with it, if anything."""
    encoding = encoding or _guess(raw)
    name = ENCODINGS.get(encoding, encoding)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(split_lines(raw[: error.start].decode(encoding, "replace")))
        fault = f"Line {line} is not {name} text. Choose the encoding."
        return raw.decode(encoding, "replace"), encoding, fault
    except LookupError:
        raise ValueError(f"There is no text encoding named {encoding!r}.") from None
    if "\0" in text:
        line = len(split_lines(text[: text.index("\0")]))
        return text, encoding, f"Line {line} holds binary data: the file is not a table in {name} text."
    return text, encoding, ""


def _guess(raw: bytes) -> str:
    """The detector judges prose. In a table it takes even sound UTF-8 for Shift-JIS, so it is asked last."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    # In UTF-16, every other byte of a number is 0.
    head = raw[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 8:
        return "utf_16_be" if even > odd else "utf_16_le"
    try:
        raw.decode("utf_8")
    except UnicodeDecodeError as error:
        return "utf_8" if raw.startswith(codecs.BOM_UTF8) else _guess_legacy(raw, error.start)
    return "utf_8"


def _guess_legacy(raw: bytes, start: int) -> str:
    """From the words that are not ASCII, which the detector's own samples would miss among the numbers."""
    from charset_normalizer import from_bytes

    words = (match[0] for match in islice(_WORD.finditer(raw, raw.rfind(b"\n", 0, start) + 1), 50_000))
    sample = b" ".join(islice(dict.fromkeys(word[:200] for word in words if not word.isascii()), 200)) + b" "
    match = from_bytes(sample * (1 + 200 // len(sample)), cp_isolation=list(LEGACY), threshold=99).best()
    return match.encoding if match else LEGACY[0]
