"""Spelling, by the Hunspell dictionaries that the system, LibreOffice or the user has installed."""

import functools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from dictate import paths
from dictate.documents import languages
from dictate.errors import InputError

_SYSTEM = (
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/local/share/hunspell",
    "/Library/Spelling",
    "~/Library/Spelling",
)
_LIBREOFFICE = (
    "/Applications/LibreOffice.app/Contents/Resources/extensions",
    "C:/Program Files/LibreOffice/share/extensions",
)
_WORD_COUNT = re.compile(rb"(\xef\xbb\xbf)?\s*[1-9]")


def _folders() -> Iterator[Path]:
    yield paths.settings_file().parent / "dictionaries"
    yield from map(Path, filter(None, os.environ.get("DICPATH", "").split(os.pathsep)))
    yield from (Path(folder).expanduser() for folder in _SYSTEM)
    yield from (found for folder in _LIBREOFFICE for found in Path(folder).glob("dict-*"))


def find_dictionary(language: str) -> Path | None:
    """The `.dic` file of the very region, or else of the language's home country, or else of any."""
    code, base = languages.tidy(language), languages.base(language)
    order = [code, base, "en-us" if base == "en" else f"{base}-{base}"]
    found = [
        path
        for folder in _folders()
        for path in sorted(folder.glob("*.dic"))
        if languages.base(path.stem) == base and path.with_suffix(".aff").exists()
    ]

    def rank(path: Path) -> int:
        name = languages.tidy(path.stem)
        return [*order, name].index(name)

    return min(found, key=rank, default=None)


@functools.cache
def load_dictionary(path: Path) -> Callable[[str], bool]:
    """Make a test of whether a word is spelt right."""
    from hunspell import Hunspell

    with path.open("rb") as file:
        if not _WORD_COUNT.match(file.readline()):  # Hunspell would load nothing, and reject every word
            raise InputError(f"{path} is not a Hunspell dictionary: its first line is no count. Replace it.")
    dictionary = Hunspell(path.stem, str(path.parent), system_encoding="utf-8")

    @functools.lru_cache(50_000)
    def is_spelt_right(word: str) -> bool:
        try:
            return bool(dictionary.spell(word))
        except UnicodeEncodeError:  # it has a letter that the dictionary's encoding lacks
            return False

    return is_spelt_right
