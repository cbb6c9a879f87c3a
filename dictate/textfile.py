"""Users' text files, however they were saved."""

import re
import unicodedata
from pathlib import Path

from dictate import safefile
from dictate.errors import InputError

_READ = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# These are too alike to be told apart for sure. They are listed so that none passes for Windows-1252.
_REFUSED = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman", "koi8-r"),
    *("cp932", "cp949", "gb18030", "big5hkscs", "utf-32"),
)
_WESTERN_ODDS = 4  # Windows-1252 is far commoner than the rest, and a few accents are weak evidence
_GARBLED = re.compile("Ã[\xa1-\xbf]|â€|[a-z][ŠŽŸˆÕ]|[a-z][‚„][a-z]")  # UTF-8, Mac or DOS text as Windows-1252


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The text exactly as saved, but for a byte-order mark, and its encoding."""
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        include_encodings=_READ + _REFUSED,
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    best = max(guesses, key=lambda g: g["confidence"] * (_WESTERN_ODDS if g["encoding"] == "cp1252" else 1))
    encoding = best["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    if encoding not in _READ:
        raise InputError(f"{path} seems to be in the encoding {encoding}. Save it as UTF-8 text.")
    text = data.decode(encoding, "replace")
    if text.count("\ufffd") > data.count("\ufffd".encode()) or (
        encoding == "cp1252" and _GARBLED.search(text)
    ):
        raise InputError(
            f"{path} is truncated, or not all in UTF-8 or Windows-1252. Save it again as UTF-8 text."
        )
    return text, encoding


def composed(text: str) -> str:
    """The text with composed accents and `\\n` line ends."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    """The file's text with composed accents and `\\n` line ends."""
    return composed(decode(path, safefile.read_bytes(path))[0])


def read_lines(path: Path) -> list[str]:
    """Lines as `wc -l` counts them. `str.splitlines` would also cut at form feeds and U+2028."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []
