"""Where sentences end. An engine hears each burst of speech as a whole sentence, and is often wrong."""

import itertools
from collections.abc import Sequence

from dictate.language.clues import Clues
from dictate.language.pieces import FINAL, Piece, is_unspaced
from dictate.language.schema import Language
from dictate.language.sentences import is_abbreviation

# Lengths of the translation so far, as shares of the length that the source leads one to expect.
_HALF_DONE = 0.5  # below this it is surely going to go on
_MOSTLY_DONE = 0.72
_ALL_DONE = 0.9
_NEAR = 0.25
_SHORT = 40  # characters; lengths say little about a shorter sentence


def bridge(pieces: Sequence[Piece], at: int, length: int, clues: Clues, *, bare: bool) -> None:
    """Decide what stands at the pause before piece `at`, which comes after `length` characters."""
    last, piece, rules = pieces[at - 1], pieces[at], clues.rules
    if last.word.endswith(".") or (last.closing == "." and is_abbreviation(last.word, rules)):
        piece.initial = piece.initial and piece.key in rules.starters and not last.word[:1].isupper()
        return
    if last.firm or not last.key:
        return
    if last.key in rules.unfinished:
        stop = ""
    elif known := clues.pair(last, piece):
        stop = known[0].stop
    elif not bare and piece.word.islower():  # the engine itself heard the sentence go on
        stop = "," if piece.key in rules.after_comma else last.stop.strip(".…")
    elif ending := _sentence_end(pieces[:at], piece, length, clues):
        stop = last.stop if last.stop in ("?", "!") else ending
    elif piece.key in rules.after_comma or _clause_begins(last, piece, length, clues):
        stop = ","
    else:
        stop = "" if last.final else last.stop
    last.close_with(stop)
    if not last.final:
        piece.opening = piece.opening.strip("¿¡")


def _sentence_end(done: Sequence[Piece], piece: Piece, length: int, clues: Clues) -> str:
    """The mark that ends a sentence between `done` and `piece`, or nothing if it goes on."""
    rules, last = clues.rules, done[-1]
    opens = _opens(piece, rules)
    if last.key in rules.leading or (not opens and piece.key in rules.unfinished | rules.leading):
        return ""
    ended = [at for at, other in enumerate(done[:-1], 1) if other.final]
    sentence = sum(len(other.word) + 1 for other in done[max(ended, default=0) :])
    unused = [(share, stop) for share, stop in clues.stops(length) if stop[-1] in FINAL][len(ended) :]
    for share, stop in unused[:1] if opens else unused:
        if share > _MOSTLY_DONE if opens else abs(share - 1) < _NEAR:
            return stop
    comma = _comma_near(length, clues)
    split = piece.key in rules.subjects and sentence > _SHORT and not comma
    return last.stop if last.final and (split or (opens and clues.progress(length) >= _ALL_DONE)) else ""


def _clause_begins(last: Piece, piece: Piece, length: int, clues: Clues) -> bool:
    return _opens(piece, clues.rules) and last.key not in clues.rules.leading and _comma_near(length, clues)


def _opens(piece: Piece, rules: Language) -> bool:
    return piece.key in rules.starters | rules.subjects or bool(piece.opening)


def _comma_near(length: int, clues: Clues) -> bool:
    return any(stop == "," and abs(share - 1) < _NEAR for share, stop in clues.stops(length))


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
    progress = clues.progress(length)
    inner = [stop for share, stop in clues.stops(length) if stop[-1] in FINAL and abs(share - 1) < _NEAR]
    early = progress < _HALF_DONE and len(clues.place.source) > _SHORT
    if progress < _MOSTLY_DONE and inner and last.key not in clues.rules.unfinished:
        last.closing = last.closing or inner[0]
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
