"""The settings file. Each part of the product declares its own table as a frozen dataclass."""

import dataclasses
import tomllib
from typing import Any, TypeVar

import msgspec

from dictate import paths
from dictate.errors import InputError
from dictate.textfile import read_text

T = TypeVar("T")


def table(name: str, kind: type[T], **overrides: object) -> T:
    """The `[name]` table of the settings file as a `kind`. Overrides that are not None win over it."""
    path = paths.settings_file()
    try:
        stored: Any = tomllib.loads(read_text(path)).get(name, {}) if path.exists() else {}
        found = msgspec.convert(stored, kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path}, table [{name}]: {error}. Correct or remove that setting.") from None
    assert dataclasses.is_dataclass(found) and not isinstance(found, type)
    known = [field.name for field in dataclasses.fields(found)]
    if unknown := sorted(set(stored) - set(known)):
        raise InputError(f"{path}: [{name}] has no setting '{unknown[0]}'. Use one of {', '.join(known)}.")
    return dataclasses.replace(found, **{key: value for key, value in overrides.items() if value is not None})
