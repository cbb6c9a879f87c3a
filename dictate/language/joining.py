"""Where sentences end. An engine hears each burst of speech as a whole sentence, and is often wrong."""

import itertools
from collections.abc import Sequence

from dictate.language.clues import Clues
from dictate.language.pieces import FINAL, Piece, is_unspaced
from dictate.language.sentences import is_abbreviation

_HALF_DONE = 0.5  # share of the source below which a translation is surely going to go on
_SHORT_SOURCE = 40  # characters; lengths say little about a shorter one
_MOSTLY_DONE = 0.75
_ALL_DONE = 0.9


def bridge(pieces: Sequence[Piece], at: int, length: int, clues: Clues) -> None:
    """Decide what stands at the pause before piece `at`, which comes after `length` characters."""
    last, piece, rules = pieces[at - 1], pieces[at], clues.rules
    if last.firm or not last.key or (last.closing == "." and is_abbreviation(last.word, rules)):
        return
    heard = last.stop
    known, source = clues.pair(last, piece), clues.mark_near(length)
    if last.key in rules.unfinished:
        stop = ""
    elif known:
        stop = known[0].stop
        piece.word = known[1].word if known[0].final else piece.word
    elif source[:1] in tuple(FINAL) and not (
        piece.key in rules.unfinished and piece.key not in rules.starters
    ):
        stop = heard if heard in ("?", "!") else source
    elif clues.progress(length) >= _ALL_DONE and piece.key in rules.starters and last.final:
        stop = heard
    elif piece.key in rules.after_comma or (source == "," and piece.key in rules.starters):
        stop = ","
    else:
        stop = "" if last.final else heard
    last.close_with(stop)
    if not last.final:
        piece.opening = piece.opening.strip("¿¡")


def borrow_stops(pieces: Sequence[Piece], clues: Clues) -> None:
    """For an engine that writes no punctuation: that of the likely translations, where the words agree."""
    for last, piece in itertools.pairwise(pieces):
        if not last.closing and (known := clues.pair(last, piece)):
            last.closing = known[0].stop


def finish(pieces: Sequence[Piece], length: int, clues: Clues) -> None:
    """Decide the last piece's stop. The translation so far is `length` characters long."""
    last, after = pieces[-1], clues.place.after.lstrip()
    if last.firm or not last.word or is_unspaced(last.word[-1]) or last.word.rstrip("'’")[-1:] in FINAL:
        return
    if last.closing == "." and is_abbreviation(last.word, clues.rules) and len(last.word) > 1:
        return
    if after:
        whole_sentence = after[0].isupper() and not clues.is_name(after.split()[0])
        if not whole_sentence:
            last.close_with("")
        return
    progress, inner = clues.progress(length), clues.mark_near(length)
    early = progress < _HALF_DONE and len(clues.place.source) > _SHORT_SOURCE
    if progress < _MOSTLY_DONE and inner.endswith(tuple(FINAL)):
        last.closing = last.closing or inner
    elif early or last.key in clues.rules.unfinished:
        last.close_with("")
    elif not last.closing.strip(".") and clues.ending[:1] in ".!?…,;:":
        last.close_with(clues.ending)


def open_questions(pieces: Sequence[Piece], first: int, clues: Clues) -> None:
    """Give a question or an exclamation that begins among the new pieces its opening mark."""
    start = 0
    for end, piece in enumerate(pieces, 1):
        if piece.final:
            for mark, opening in clues.rules.typography.opened_by.items():
                missing = not any(opening in other.opening for other in pieces[start:end])
                if mark in piece.closing and missing and start >= first:
                    pieces[start].opening += opening
            start = end
