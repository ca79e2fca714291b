"""From bytes to text."""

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
    from charset_normalizer import from_bytes

    # The detector judges prose, and a table looks messy to it: keep every reading, and let UTF-8 win.
    readings = [match.encoding for match in from_bytes(raw, cp_isolation=list(ENCODINGS), threshold=1)]
    return "utf_8" if "utf_8" in readings or not readings else readings[0]
