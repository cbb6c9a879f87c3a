"""An engine's raw words, written as deliverable text at the cursor."""

import dataclasses
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dictate.language import joining, profile
from dictate.language.capitals import set_case
from dictate.language.clues import Clues, Place
from dictate.language.commands import is_escaped
from dictate.language.literals import write_literals
from dictate.language.mark_names import spoken_marks
from dictate.language.measures import write_measures
from dictate.language.numbers import write_numbers, write_repeats
from dictate.language.pieces import STOPS, Piece, parse, parse_text, render, render_closing, touches
from dictate.language.punctuation import apply_spoken
from dictate.language.schema import Language
from dictate.language.tokens import NO_BREAK

__all__ = ["Place", "Style", "Writing", "Written", "write"]

_UNKNOWN = "[unk]"  # Vosk's word for speech that it could not place
_NOWHERE = Place()
_REOPENED = 8  # words on each side of a pause that may belong to one number or address


@dataclass(frozen=True)
class Style:
    """The `[writing]` settings."""

    automatic_punctuation: bool = True


@dataclass(frozen=True)
class Written:
    text: str
    start: int  # it came from the input words from `start` up to `end`
    end: int
    at: int  # its offset in the inserted text


@dataclass(frozen=True)
class Writing:
    erase: int = 0  # characters to take off the end of the text before the cursor
    text: str = ""  # what to insert there, with the spaces that it needs
    words: tuple[Written, ...] = ()
    settled: bool = False  # for the `Place` of the next utterance


def write(
    words: Sequence[str],
    language: str,
    place: Place = _NOWHERE,
    *,
    automatic: bool = True,
    pauses: Collection[int] = (),
    quoted: bool = False,
) -> Writing:
    """Fit `words` in at `place`.

    Without `automatic`, only spoken punctuation is written. `pauses` are the words that follow a long
    silence. `quoted` words come from inside a command, so their capitals are meant and they get no stop.
    """
    rules = profile.load(language)
    clues = Clues(place, rules)
    skipped = int(is_escaped(words, language))
    heard = parse(((at, word) for at, word in enumerate(words) if at >= skipped and word != _UNKNOWN), rules)
    if not heard:
        return Writing(settled=place.settled)
    bare = not any(piece.closing or piece.word != piece.word.lower() for piece in heard)
    for piece in heard:
        piece.word = piece.word if piece.word in place.source else rules.respelling.apply(piece.word)
        piece.paused = piece.start in pauses or piece is heard[0]
        piece.initial = not bare and (piece.initial or piece.paused) and not (quoted and piece is heard[0])
    old = parse_text(place.before, rules)
    may_go_on = not place.settled or place.before.endswith(rules.numbers.decimal)
    if may_go_on and not quoted and (count := _continued(old, heard, clues)):
        again = [dataclasses.replace(piece, start=0, end=0) for piece in old[-count:]]
        kept = dataclasses.replace(place, before=place.before[: old[-count].start], settled=False)
        writing = _written(old[:-count], [*again, *heard], Clues(kept, rules), automatic, bare, quoted)
        return dataclasses.replace(writing, erase=writing.erase + len(place.before) - len(kept.before))
    return _written(old, heard, clues, automatic, bare, quoted)


def _continued(old: list[Piece], heard: list[Piece], clues: Clues) -> int:
    """Count the last pieces of the text that begin a number, an address or a mark's name that goes on."""
    tail = old[-_REOPENED:]
    trial = [dataclasses.replace(piece, start=at, end=at) for at, piece in enumerate(tail, -len(tail))]
    trial += [dataclasses.replace(piece) for piece in heard[:_REOPENED]]
    trial = write_numbers(write_literals(trial, clues), clues) if tail else []
    spans = [(piece.start, piece.end) for piece in trial]
    names = spoken_marks(trial, 0, clues, automatic=True)
    spans += [(trial[name.start].start, trial[name.end - 1].end) for name in names]
    count = max((-start for start, end in spans if start < 0 < end), default=0)
    shares_its_word = count < len(old) and old[-count - 1].start == old[-count].start  # as in d'«
    return 0 if shares_its_word else count


def _written(
    old: list[Piece], heard: list[Piece], clues: Clues, automatic: bool, bare: bool, quoted: bool
) -> Writing:
    place, first = clues.place, len(old)
    pieces = [dataclasses.replace(piece, start=0, end=0, firm=place.settled) for piece in old]
    pieces += write_measures(write_numbers(write_literals(heard, clues), clues), clues)
    pieces = write_repeats(apply_spoken(pieces, first, clues, automatic=automatic), first, clues)
    if automatic and not quoted:
        _punctuate(pieces, first, bare, clues)
    elif not automatic:
        for piece in pieces[first:]:
            if not piece.firm:
                piece.close_with("")
    joining.open_questions(pieces, first, clues)
    set_case(pieces, first, clues, uncased=bare)
    return _assemble(pieces, old, place, clues.rules)


def _punctuate(pieces: list[Piece], first: int, bare: bool, clues: Clues) -> None:
    if bare:
        joining.borrow_stops(pieces[first:], clues)
    length = len(clues.place.before)
    for at, piece in enumerate(pieces[first:], first):
        if at and piece.paused:
            joining.bridge(pieces, at, length, clues, bare=bare)
        length += len(piece.word + piece.closing) + 1
    if len(pieces) > first:
        joining.finish(pieces, length, clues)


def _assemble(pieces: list[Piece], old: list[Piece], place: Place, rules: Language) -> Writing:
    erase, text = 0, ""
    words: list[Written] = []
    if old and (joint := pieces[len(old) - 1]).closing != old[-1].closing:
        kept = place.before.rstrip(old[-1].closing + " \t" + NO_BREAK)
        erase, text = len(place.before) - len(kept), render_closing(joint.closing, rules)
        if joint.end:
            words.append(Written(text, 0, joint.end, 0))
    for previous, piece in list(itertools.pairwise([None, *pieces]))[len(old) :]:
        assert piece
        spaced = not text and not erase and place.before[-1:].isspace()
        touching = previous is None or spaced or touches(previous, piece, rules)
        word = Written(render(piece, rules), piece.start, piece.end, len(text) + (not touching))
        text += word.text if touching else " " + word.text
        if touching and words:
            last = words.pop()
            word = Written(last.text + word.text, last.start, word.end, last.at)
        words.append(word)
    following = parse_text(place.after, rules)[:1]
    if following and not place.after[0].isspace() and place.after[0] not in STOPS:
        text += "" if touches(pieces[-1], following[0], rules) else " "
    return Writing(erase, text, tuple(words), pieces[-1].firm)
