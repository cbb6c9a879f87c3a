"""Spoken punctuation: each mark is written once, in the place of the engine's own guess."""

from collections.abc import Collection
from dataclasses import replace
from itertools import filterfalse

from dictate.language.clues import Clues
from dictate.language.mark_names import MarkName, names_at, spoken_marks
from dictate.language.pieces import CLOSING, OPENING, STOPS, Piece, family, has_quote, merged

_JOINERS = ("-", "/", "'", "@", "_")


def apply_spoken(pieces: list[Piece], first: int, clues: Clues, *, automatic: bool) -> list[Piece]:
    """Turn the names of marks into marks, from piece `first` on."""
    names = {name.start: name for name in spoken_marks(pieces, first, clues, automatic=automatic)}
    if any(has_quote(pieces[start].opening) for start in names) and not has_quote(clues.place.source):
        _unquote_names(pieces, first, names.values())
    done, at = pieces[:first], first
    while at < len(pieces):
        if name := names.get(at):
            said, at = merged(pieces[at : name.end], ""), name.end
            _place(name.mark, said, done, pieces[at : at + 1], clues)
            continue
        escapes = pieces[at].key == clues.rules.escape != ""
        if escapes and any(name.exact for name in names_at(pieces, at + 1, clues.rules)):
            pieces[at + 1].start = pieces[at].start
        else:
            done.append(pieces[at])
        at += 1
    for closer in {name.mark for name in names.values()} & set("”)]"):
        _drop_unopened(done, first, family(closer))
    return done


def _unquote_names(pieces: list[Piece], first: int, names: Collection[MarkName]) -> None:
    """Take away the quotation marks with which the engine cited marks' names, and the stops after them."""
    if any(has_quote(name.mark) for name in names):
        return
    for piece in pieces[first:]:
        _unquote(piece)
    for name in names:
        if name.end < len(pieces) and pieces[name.end].word.islower() and pieces[name.end - 1].final:
            pieces[name.end - 1].close_with("")


def _unquote(piece: Piece) -> None:
    piece.opening, piece.closing = (
        "".join(filterfalse(has_quote, marks)) for marks in (piece.opening, piece.closing)
    )


def _drop_unopened(pieces: list[Piece], first: int, marks: str) -> None:
    """Take away the engine's own closing marks, where the spoken one has already closed the pair."""
    depth, closed = 0, False
    for at, piece in enumerate(pieces):
        depth += sum(mark in marks for mark in piece.opening)
        for mark in [mark for mark in piece.closing if mark in marks]:
            if not depth and closed and at >= first:
                piece.closing = piece.closing.replace(mark, "", 1)
            depth, closed = max(0, depth - 1), True


def _place(mark: str, said: Piece, done: list[Piece], following: list[Piece], clues: Clues) -> None:
    """Write a mark. `said` holds the marks that the engine wrote round its name."""
    if mark in OPENING:
        _open(mark, said, done, following, clues)
        return
    if not (said.opened or has_quote(mark)) and has_quote(said.opening) and has_quote(said.closing):
        _unquote(said)  # the engine cited the name
    if said.opening.strip(family(mark)):  # an opening mark that was spoken just before
        done.append(Piece(said.opening, "", "", said.start, said.end, firm=True))
    if mark[:1] in CLOSING:
        if not done:
            done.append(Piece("", "", "", said.start, said.end))
        if mark[0] in STOPS:
            _stop(mark, said, done, clues)
        else:
            _close(mark, said, done, clues)
        done[-1].end = said.end
    elif mark.isspace():
        if done and not done[-1].firm and not done[-1].final:
            done[-1].close_with("")
        done.append(Piece("", mark, "", said.start, said.end, firm=True, glued=True))
    else:
        _join(mark, said, done, following)


def _open(mark: str, said: Piece, done: list[Piece], following: list[Piece], clues: Clues) -> None:
    if done and not done[-1].firm:
        last = done[-1]
        if last.closing == "." and last.word[:1].isupper() and f"{last.word}. {mark}" in clues.place.source:
            last.word, last.closing = last.word + ".", ""  # Ltd.
        introduces = last.stop == "," and any(f", {quote}" in clues.place.source for quote in family(mark))
        ends = last.final and mark != "(" and last.key not in clues.rules.unfinished
        if not (introduces or ends or last.stop == ":"):
            last.close_with("")
    spoken = said.opening.strip(family(mark))
    if not following:
        done.append(Piece(spoken + mark, "", "", said.start, said.end, firm=True, glued=said.glued))
        return
    after = following[0]
    after.opening = spoken + mark + after.opening.strip(family(mark))
    after.start, after.paused, after.glued, after.opened = said.start, said.paused, said.glued, True


def _stop(mark: str, said: Piece, done: list[Piece], clues: Clues) -> None:
    last, closers = done[-1], "".join(other for other in said.closing if other not in STOPS)
    if closers and mark in ";:" and _follows_in_source(mark, closers[-1], clues):
        last.close_with("")
        last.closing, closers = last.closing + closers, ""
    if last.closing[-1:] not in STOPS:
        last.closing += mark
    else:
        last.close_with(mark)
    last.closing += closers
    last.firm = True


def _follows_in_source(stop: str, closer: str, clues: Clues) -> bool:
    """Tell whether the source has this stop right behind a closing mark of this kind."""
    return any(f"{other}{stop}" in clues.place.source for other in family(closer))


def _close(mark: str, said: Piece, done: list[Piece], clues: Clues) -> None:
    last, sought = done[-1], family(mark)
    if not last.firm:
        last.closing = "".join(other for other in last.closing if other not in ",.")
    opened = sum(other in sought for piece in done for other in piece.opening)
    closed = sum(other in sought for piece in done for other in piece.closing)
    if opened > closed or not any(other in sought for other in last.closing):
        last.closing += mark
    last.closing += "".join(other for other in said.closing if other not in STOPS + sought)
    comma_inside = said.stop == "," and any(f",{other}" in clues.place.source for other in sought)
    guessed = said.final or comma_inside or (said.stop and _follows_in_source(said.stop, mark, clues))
    last.firm = False
    if guessed and not last.final:
        last.closing += said.stop


def _join(mark: str, said: Piece, done: list[Piece], following: list[Piece]) -> None:
    """Write a mark that stands between words, such as a hyphen or a dash."""
    joins = mark in _JOINERS
    if done and done[-1].word in set(family(mark)) and not done[-1].firm:
        said = replace(said, start=done.pop().start)
    if done and not done[-1].firm:
        done[-1].close_with("")
        done[-1].word = done[-1].word.rstrip(family(mark)) or done[-1].word
    closing = "" if joins or said.stop in (",", ".") else said.closing
    done.append(Piece("", mark, closing, said.start, said.end, firm=True, glued=joins))
    for after in following:
        after.glued, after.word = joins, after.word.lstrip(family(mark))
