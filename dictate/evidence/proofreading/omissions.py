"""Source phrases that nothing translates: those that the translation pays too little attention to."""

import re

import numpy as np

from dictate.documents.alignment import Span, best_run
from dictate.language.lexicon import load_lexicon
from dictate.language.tokens import bare
from dictate.mt.forced_reading import ForcedReading
from dictate.neural.network import Floats
from dictate.resources.findings import Finding

_WORD = re.compile(r"\w(?:\S*\w)?")  # without its punctuation, where idle attention rests
_COVERED = 0.7  # the attention that a translated word gets at least, where 1 is that of a word of its size
_FUNCTION_WORD = -6.2  # the log frequency above which a word often has no translation of its own
_THRESHOLD = 1.05  # words that a phrase must lack in all


def find(reading: ForcedReading, source_language: str) -> list[Finding]:
    source = reading.source
    ours, theirs = ([word.span() for word in _WORD.finditer(text)] for text in (source, reading.target))
    weights = reading.attention(ours, theirs) if ours and theirs else None
    if weights is None:
        return []
    coverage = _sizes(theirs) @ weights / _sizes(ours) / _COVERED
    frequency = load_lexicon(source_language).log_frequency
    lacks = [
        0.0 if frequency(bare(source[start:end])) > _FUNCTION_WORD else max(1 - covered, -1.0)
        for (start, end), covered in zip(ours, coverage.tolist(), strict=True)
    ]
    first, last = best_run(lacks, range(len(lacks)))
    if sum(lacks[first : last + 1]) < _THRESHOLD:
        return []
    phrase = source[ours[first][0] : ours[last][1]]
    return [Finding("omission", f"Nothing seems to translate “{phrase}”.")]


def _sizes(words: list[Span]) -> Floats:
    """A long word, such as a German compound, says more than a short one, though not in proportion."""
    return np.sqrt(np.array([end - start for start, end in words], np.float32))
