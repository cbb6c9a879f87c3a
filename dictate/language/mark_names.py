"""The names of punctuation marks, found by their sound, and told from the same words in prose."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictate.language.clues import Clues
from dictate.language.pieces import OPENING, STOPS, Piece, family, in_context, phrase
from dictate.language.schema import Language
from dictate.language.sound import sound_key
from dictate.language.tokens import bare

_LONGEST = 5  # words in the name of a mark, as it may be heard
_ONE_SLIP, _TWO_SLIPS = 7, 11  # phonemes from which a name may be misheard by one, and by two
_PAIRED_CLOSERS = "”)]"


@dataclass(frozen=True)
class MarkName:
    mark: str
    name: str  # as a `phrase`
    start: int  # the pieces that say it
    end: int
    exact: bool  # they are spelt as the name is


def names_at(pieces: Sequence[Piece], at: int, rules: Language) -> list[MarkName]:
    """Find the names that the pieces from `at` on sound like, the longest first."""
    found = []
    for slips, name in _resembling(pieces, at, rules):
        rivals = _resembling(pieces, at + 1, rules) if slips else ()
        if not any(other.name == name.name and fewer < slips for fewer, other in rivals):
            found.append((-len(name.name.split()), slips, -name.end, name))
    return [entry[-1] for entry in sorted(found, key=lambda entry: entry[:3])]


def spoken_marks(pieces: Sequence[Piece], first: int, clues: Clues, *, automatic: bool) -> list[MarkName]:
    """Find the marks that were dictated from piece `first` on. One behind the escape word is no mark."""
    found: list[MarkName] = []
    at = first
    while at < len(pieces):
        escaped = pieces[at].key == clues.rules.escape != ""
        if escaped and (literal := names_at(pieces, at + 1, clues.rules)):
            at = literal[0].end
            continue
        names = names_at(pieces, at, clues.rules)
        name = next((name for name in names if _is_mark(name, pieces, found, clues, automatic)), None)
        name = name or _half_written(pieces, at, clues)
        if name:
            found.append(name)
        at = name.end if name else at + 1
    return found


def with_dots_named(words: Sequence[str], rules: Language) -> list[str]:
    """Write "eau.virgule" as "eau point virgule": the engine took the name's first word for a URL's dot."""
    dots = [name for name, mark in _marks(rules).items() if mark == "."]
    found: list[str] = []
    for at, word in enumerate(words):
        before, _, after = word.partition(".")
        following = (
            bare(" ".join([after, *words[at + 1 : at + _LONGEST]])).split() if after[:1].isalpha() else []
        )
        names = (
            (dot, " ".join(following[:length])) for dot in dots for length in range(1, len(following) + 1)
        )
        dot = next((dot for dot, rest in names if f"{dot} {rest}" in _marks(rules)), None)
        found += [before, dot, after] if dot and before[-1:].isalpha() else [word]
    return found


def _half_written(pieces: Sequence[Piece], at: int, clues: Clues) -> MarkName | None:
    """Find "deux points" written as "2.", where the source has the colon and not the number."""
    piece, rules = pieces[at], clues.rules
    if piece.closing != "." or not piece.key.isdigit() or piece.key in clues.source_words:
        return None
    for dot in (name for name, mark in _marks(rules).items() if mark == "."):
        name, slips = _nearest(f"{piece.key} {dot}", rules) or ("", 1)
        if not slips and at + 1 < len(pieces) and _marks(rules)[name] in clues.place.source:
            return MarkName(_marks(rules)[name], name, at, at + 1, exact=False)
    return None


@functools.lru_cache(maxsize=64)
def _marks(rules: Language) -> dict[str, str]:
    return {bare(name).replace("-", " "): mark for name, mark in rules.punctuation.marks.items()}


@functools.lru_cache(maxsize=64)
def _sounds(rules: Language) -> dict[str, str]:
    return {name: sound_key(name, rules.code) for name in _marks(rules)}


def _resembling(pieces: Sequence[Piece], at: int, rules: Language) -> Iterator[tuple[int, MarkName]]:
    for end in range(at + 1, min(len(pieces), at + _LONGEST) + 1):
        if pieces[end - 1].fixed or not pieces[end - 1].key:
            return
        said = phrase(pieces[at:end])
        if nearest := _nearest(said, rules):
            name, slips = nearest
            yield slips, MarkName(_marks(rules)[name], name, at, end, said == name)


@functools.lru_cache(maxsize=8192)
def _nearest(said: str, rules: Language) -> tuple[str, int] | None:
    if said in _marks(rules):
        return said, 0
    key = sound_key(said, rules.code)
    best = process.extractOne(key, _sounds(rules), scorer=Levenshtein.distance, score_cutoff=2)
    if best is None:
        return None
    wanted, slips, name = best
    allowed = 2 if len(wanted) >= _TWO_SLIPS else 1 if len(wanted) >= _ONE_SLIP else 0
    return (name, int(slips)) if slips <= allowed else None


def _is_mark(
    name: MarkName, pieces: Sequence[Piece], earlier: Sequence[MarkName], clues: Clues, automatic: bool
) -> bool:
    rules, start, end, mark = clues.rules, name.start, name.end, name.mark
    said = phrase(pieces[start:end])
    if mark in _PAIRED_CLOSERS and _is_open(mark, pieces[:start], earlier):
        return True
    if clues.expects(said) and f" {said} " not in f" {bare(clues.place.before)} {phrase(pieces[:start])} ":
        return False  # the translation has yet to use it as a word
    after_mark = bool(earlier) and earlier[-1].end == start
    before_mark = any(other.exact and other.mark not in STOPS for other in names_at(pieces, end, rules))
    if _is_prose(name, pieces[: end if before_mark else None], clues) and not after_mark:
        return False
    opened = start == 0 or after_mark or pieces[start].paused or bool(pieces[start - 1].closing)
    closed = end == len(pieces) or before_mark or pieces[end].paused or bool(pieces[end - 1].closing)
    if not name.exact and not _is_misheard(name, pieces, clues, set_apart=opened and closed):
        return False
    if name.name not in rules.punctuation.ambiguous:
        return True
    if not opened and pieces[start - 1].key in rules.unfinished:
        return False
    if (opened and closed) or (not automatic and (mark != "." or end == len(pieces))):
        return True
    if mark == ".":
        if end == len(pieces) or before_mark:
            return True
        begins = pieces[end].word[:1].isupper() or pieces[end].key in rules.starters
        return begins and (opened or not pieces[end - 1].closing or pieces[end - 1].final)
    if mark.isspace() and (after_mark or (opened and pieces[end].word[:1].isupper())):
        return True
    return mark in clues.place.source or (mark.isspace() and opened and start > 0 and pieces[start - 1].final)


def _is_prose(name: MarkName, pieces: Sequence[Piece], clues: Clues) -> bool:
    style, start, end = clues.rules.punctuation, name.start, name.end
    if in_context(style.verbs, pieces, start, end, name.name) and not name.exact:
        return True
    runs_on = start > 0 and not pieces[start - 1].closing
    if runs_on and name.mark in STOPS and _is_named_in_source(name.mark, clues):
        return True
    counted = runs_on and pieces[start - 1].word[-1:].isdigit()
    if counted and not clues.source_words.isdisjoint({name.name, f"{name.name}s"}):
        return True  # "0,5 point" for "0.5 points"
    return name.mark not in OPENING and in_context(style.prose, pieces, start, end, name.name)


def _is_named_in_source(mark: str, clues: Clues) -> bool:
    """Tell whether the source speaks of this mark, as in "grey question marks"."""
    rules, source = clues.source_rules, f" {bare(clues.place.source)} "
    names = {name for name, its in _marks(rules).items() if its == mark} - rules.punctuation.ambiguous
    return any(f" {name} " in source or f" {name}s " in source for name in names)


def _is_misheard(name: MarkName, pieces: Sequence[Piece], clues: Clues, *, set_apart: bool) -> bool:
    """Tell whether words that only sound like a name are that name. A short one has many homophones."""
    said, sought = pieces[name.start : name.end], family(name.mark)
    if any(piece.key in clues.source_words for piece in said if len(said) == 1):
        return False
    if f"{phrase(said)}s" == name.name:  # "deux point"
        return True
    previous = pieces[name.start - 1] if name.start else Piece("", "", "", 0, 0)
    beside = previous.closing + ("" if previous.key else previous.word) + said[0].opening + said[-1].closing
    if name.mark not in ",." and any(mark in sought for mark in beside):
        return True  # the engine wrote the mark as well
    long = len(_sounds(clues.rules)[name.name]) >= _ONE_SLIP
    if long and " " in name.name:
        homophone = sound_key(phrase(said), clues.rules.code) == _sounds(clues.rules)[name.name]
        return homophone or set_apart or any(mark in clues.place.source for mark in sought)
    alone = name.start > 0 and said[0].paused and (name.end == len(pieces) or pieces[name.end].paused)
    return set_apart and (alone or long or (name.mark not in ",." and name.mark in clues.place.source))


def _is_open(closer: str, pieces: Sequence[Piece], earlier: Sequence[MarkName]) -> bool:
    """Tell whether a bracket or a quotation is waiting for this mark."""
    sought = family(closer)
    opened = sum(mark in sought for piece in pieces for mark in piece.opening)
    closed = sum(mark in sought for piece in pieces for mark in piece.closing)
    spoken = [name.mark for name in earlier if name.mark in sought]
    return opened - closed + len(spoken) - 2 * spoken.count(closer) > 0
