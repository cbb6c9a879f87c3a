"""Spoken punctuation."""

from dictate.language.clues import Clues
from dictate.language.pieces import CLOSING, OPENING, STOPS, Piece, in_context, merged, phrase
from dictate.language.tokens import bare

_LONGEST = 4  # words in the name of a mark
_JOINERS = ("-", "/", "'", "@", "_")


def apply_spoken(pieces: list[Piece], first: int, clues: Clues, *, automatic: bool) -> list[Piece]:
    """Turn the names of marks into marks, from piece `first` on. Each replaces the engine's own guess."""
    rules = clues.rules
    marks = {bare(name).replace("-", " "): mark for name, mark in rules.punctuation.marks.items()}

    def name_end(at: int) -> int | None:
        ends = range(min(len(pieces), at + _LONGEST), at, -1)
        return next((end for end in ends if phrase(pieces[at:end]) in marks), None)

    done, at = pieces[:first], first
    while at < len(pieces):
        if pieces[at].key == rules.escape != "" and (end := name_end(at + 1)):
            pieces[at + 1].start = pieces[at].start
            done += pieces[at + 1 : end]
        elif (end := name_end(at)) and _is_mark(
            pieces, at, end, marks[phrase(pieces[at:end])], clues, automatic
        ):
            _place(marks[phrase(pieces[at:end])], merged(pieces[at:end], ""), done, pieces[end : end + 1])
        else:
            done.append(pieces[at])
            end = at + 1
        at = end
    return done


def _is_mark(pieces: list[Piece], start: int, end: int, mark: str, clues: Clues, automatic: bool) -> bool:
    rules, name = clues.rules, phrase(pieces[start:end])
    if mark not in OPENING and in_context(rules.punctuation.prose, pieces, start, end, name):
        return False
    if clues.expects(name) and f" {name} " not in f" {bare(clues.place.before)} {phrase(pieces[:start])} ":
        return False  # the translation has yet to use it as a word
    if name not in rules.punctuation.ambiguous:
        return True
    set_apart = start == 0 or bool(pieces[start - 1].closing)
    if start and not set_apart and pieces[start - 1].key in rules.unfinished:
        return False
    if end == len(pieces):
        return set_apart or mark == "." or mark in clues.place.source or not automatic
    following = pieces[end]
    if mark == ".":
        begins = following.word[:1].isupper() or following.key in rules.starters
        return begins and (set_apart or not pieces[end - 1].closing or pieces[end - 1].final)
    return (set_apart and bool(pieces[end - 1].closing)) or mark in clues.place.source or not automatic


def _place(mark: str, name: Piece, done: list[Piece], following: list[Piece]) -> None:
    if mark == "(" and done and not done[-1].firm:
        done[-1].close_with("")
    if mark in OPENING and following:
        after = following[0]
        after.opening, after.start = (mark if not after.opening else after.opening), name.start
    elif mark in OPENING:
        done.append(Piece(mark, "", "", name.start, name.end, firm=True))
    elif mark[:1] in CLOSING:
        if not done:
            done.append(Piece("", "", "", name.start, name.end))
        last = done[-1]
        if mark[0] not in STOPS:
            kept = last.closing if last.firm else last.closing.strip(",.")
            last.closing = kept if kept.endswith(("»", "”", '"', ")")) and not last.firm else kept + mark
            if name.final and not last.final:
                last.closing += name.closing[-1]
        elif last.firm and last.closing[-1:] not in STOPS:
            last.closing += mark
        else:
            last.close_with(mark)
        last.end, last.firm = name.end, mark[0] in STOPS or not name.final
    else:
        joins = mark in _JOINERS
        if done and not done[-1].firm:
            done[-1].close_with("")
        done.append(Piece("", mark, "" if joins else name.closing, name.start, name.end, glued=joins))
        for after in following:
            after.glued = joins
