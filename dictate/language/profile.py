"""A language's data: the bundled file, the regional file beside it, and the user's own over both."""

import functools
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from dictate import paths
from dictate.errors import InputError
from dictate.language.schema import Language
from dictate.textfile import read_text

_BUNDLED = Path(__file__).parent / "data"
_CODE = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(-[a-z\d]{1,8})*")


def user_folder() -> Path:
    return paths.settings_file().parent / "languages"


def load(code: str) -> Language:
    """The language of a code such as `fr`, `fr-CA` or `FR_ca`. An empty code gives neutral rules."""
    return _load(code, os.environ.get("DICTATE_HOME"))


@functools.lru_cache(maxsize=64)
def _load(code: str, home: str | None) -> Language:
    """`home` only keeps the files of different homes apart in the cache."""
    if not code:
        return Language()
    parts = _CODE.fullmatch(code.strip().lower().replace("_", "-"))
    if not parts:
        raise _unknown(code)
    base, script, region = parts[1], (parts[2] or "").title(), (parts[3] or "").upper()
    data: dict[str, Any] = {}
    if not (_BUNDLED / f"{base}.toml").exists():
        base, data = _from_cldr(base, script + region)
        if not data and not _files(base):
            raise _unknown(code)
    data |= {"code": base + script + region, "base": base}
    language = msgspec.convert(data, Language)
    for path in _files(*dict.fromkeys((base, base + script, language.code))):
        try:
            text = path.read_text("utf-8") if path.parent == _BUNDLED else read_text(path)
            data = _merged(data, tomllib.loads(text))
            language = msgspec.convert(data, Language)
            if path.parent != _BUNDLED:  # it takes time, and the tests check the bundled files
                language.check()
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(f"{path}: {error}. Correct or remove that entry.") from None
    return language


def _files(*codes: str) -> list[Path]:
    return [
        path
        for folder in (_BUNDLED, user_folder())
        for code in codes
        for path in folder.glob("*.toml")
        if path.stem.lower().replace("_", "-") == code.lower()
    ]


def _merged(old: Any, new: Any) -> Any:
    """Tables merge and lists grow, so a file need only hold what it adds or changes."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) else new


def _from_cldr(base: str, rest: str) -> tuple[str, dict[str, Any]]:
    """The usual code, English name and number separators of a language that has no bundled file."""
    from babel import Locale, numbers
    from babel.core import get_global

    base = get_global("language_aliases").get(base, base).partition("_")[0]
    name = Locale("en").languages.get(base)
    if name is None:
        return base, {}
    locale = Locale.negotiate([base + rest, base], _cldr_codes(), sep="-") or Locale("en")
    separators = {"decimal": numbers.get_decimal_symbol(locale), "group": numbers.get_group_symbol(locale)}
    return base, {"name": name, "numbers": separators}


def _cldr_codes() -> list[str]:
    from babel.localedata import locale_identifiers

    return [identifier.replace("_", "-") for identifier in locale_identifiers()]


def _unknown(code: str) -> InputError:
    return InputError(f"'{code}' is not a known language code. Use one such as en, fr, fr-CA, de or es.")
