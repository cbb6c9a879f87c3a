"""Users' text files, however they were saved."""

import unicodedata
from pathlib import Path

import chardet

from dictate.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_text(path: Path) -> str:
    """The file's text with composed accents and `\\n` line ends."""
    data = path.read_bytes()
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    text = data.decode(encoding)
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
