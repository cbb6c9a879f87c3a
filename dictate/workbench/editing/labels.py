"""A key for each word, so that any word is two keys away."""

import string
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from dictate.workbench.editing.words import core, words_of
from dictate.workbench.segment import Option

_KEYS = string.ascii_lowercase + string.ascii_uppercase + "*+=/#@%&$<>"  # the digits pick from a list


@dataclass(frozen=True)
class Label:
    start: int  # of its word
    end: int
    letter: int = 0  # the word's character that it stands on

    @property
    def at(self) -> int:
        return self.start + self.letter


Key = TypeVar("Key", str, int)
Span = TypeVar("Span", Label, Option)


def key_for(character: str) -> str:
    """Take the accent off a letter, so that à keeps its accent on the screen and is reached by either key."""
    return unicodedata.normalize("NFD", character)[:1]


def labelled(text: str, cursor: int, earlier: Mapping[str, Label] | None = None) -> dict[str, Label]:
    """Give a key to each word, or to those nearest the cursor: its `earlier` one, or a letter of its own."""
    spans = [core(text, word.start, word.end) for word in words_of(text)]
    spans = sorted(spans, key=lambda span: abs(span[0] - cursor))[: len(_KEYS)]
    labels = {key: label for key, label in (earlier or {}).items() if (label.start, label.end) in spans}
    done = {(label.start, label.end) for label in labels.values()}
    others = []
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):  # short words have the least choice
        if (start, end) in done:
            continue
        own = (at for at in range(start, end) if key_for(text[at]) in string.ascii_letters)
        if (at := next((at for at in own if key_for(text[at]) not in labels), None)) is None:
            others.append(Label(start, end))
        else:
            labels[key_for(text[at])] = Label(start, end, at - start)
    return labels | dict(zip((key for key in _KEYS if key not in labels), others, strict=False))


def surviving(spans: Mapping[Key, Span], change: Option) -> dict[Key, Span]:
    """Keep the spans that a change of the text does not touch, at their new places."""
    grown = len(change.text) - (change.end - change.start)
    kept = {}
    for key, span in spans.items():
        if span.end <= change.start:
            kept[key] = span
        elif span.start >= change.end:
            kept[key] = replace(span, start=span.start + grown, end=span.end + grown)
    return kept
