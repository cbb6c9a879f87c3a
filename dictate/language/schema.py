"""What a language file may hold. The defaults are the neutral rules of a language that has none."""

import msgspec


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """Compared and hashed by identity, so that compiled rules can be cached by table."""


class Numbers(_Table, frozen=True):
    decimal: str = "."
    group: str = ","
    ordinal: str = ""  # a pattern for what follows the digits of an ordinal


class Language(_Table, frozen=True):
    code: str = ""  # such as fr-CA
    base: str = ""  # such as fr
    name: str = ""  # in English
    abbreviations: frozenset[str] = frozenset()  # their full stop never ends a sentence
    before_numbers: frozenset[str] = frozenset()  # abbreviations only in front of a number
    starters: frozenset[str] = frozenset()  # with a capital, these begin a sentence even after "U.S."
    numbers: Numbers = Numbers()
