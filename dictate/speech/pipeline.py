"""The passes over a passage, from its chunks to what was meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictate.audio.endpointing import Chunk
from dictate.evidence.expectation import Expectation
from dictate.neural.network import Interrupter
from dictate.speech import passage
from dictate.speech.disfluency import omissions, removal
from dictate.speech.engines import Engine
from dictate.speech.lattice.edits import EditLattice
from dictate.speech.lattice.rescoring import joined
from dictate.speech.passage import HeardChunk, Pause, Window
from dictate.speech.recogniser import Recogniser, continued
from dictate.speech.results import Recognition


@dataclass(frozen=True)
class Pass:
    """A speech model with its own weights."""

    engine: Engine
    recogniser: Recogniser


@dataclass(frozen=True)
class SearchedPassage:
    """All that the speech models found in a passage. Its times count from the passage's start."""

    lattices: tuple[EditLattice, ...]  # the last pass's, one for each window
    pauses: tuple[Pause, ...]
    first_pass: Recognition
    speech: tuple[tuple[float, float], ...]


def search(
    chunks: Sequence[Chunk], expectation: Expectation, first: Pass, second: Pass | None
) -> SearchedPassage:
    """Hear each chunk as it would have been heard live, and then each window."""
    heard, first_lattices, here = [], {}, expectation
    for chunk in chunks:
        first_lattices[chunk.start] = first.recogniser.search(first.engine, chunk, here)
        heard.append(HeardChunk(chunk, first.recogniser.rescore(first_lattices[chunk.start], here)))
        here = after(here, heard[-1].said)
    last, lattices, here = second or first, [], expectation
    options = last.recogniser.variant.options
    windows = passage.windows(heard, options)
    for window in windows:
        if second or window.is_joined:
            lattice = last.recogniser.search_window(last.engine, window, here)
        else:
            lattice = first_lattices[window.chunk.start]
        lattices.append(replace(lattice, words=window.in_passage_time(lattice.words)))
        if window is not windows[-1]:
            here = after(here, last.recogniser.rescore(lattice, here))
    pauses, speech = passage.pauses(chunks, options), passage.speech_in(chunks)
    return SearchedPassage(tuple(lattices), pauses, first_pass_of(windows), speech)


def rescore(searched: SearchedPassage, recogniser: Recogniser, expectation: Expectation) -> Recognition:
    """Choose the words that were said, and of those the words that were meant."""
    parts, here = [], expectation
    for lattice in searched.lattices:
        parts.append(recogniser.rescore(lattice, here))
        here = after(here, parts[-1])
    result = meant(parts, searched.pauses, searched.first_pass, recogniser, expectation)
    return replace(result, speech=searched.speech)


def meant(
    parts: Sequence[Recognition],
    pauses: Sequence[Pause],
    first_pass: Recognition,
    recogniser: Recogniser,
    expectation: Expectation,
    interrupter: Interrupter = None,
) -> Recognition:
    """Join what was said in each window, drop its disfluencies, and account for speech that has no words."""
    said, options = joined([(0.0, part) for part in parts]), recogniser.variant.options
    if not said.words:
        return said
    said = omissions.marked(said, pauses, expectation.language, options)
    hesitations = passage.hesitations(pauses, said, first_pass)
    result = removal.meant(said, hesitations, expectation, options, interrupter)
    return omissions.with_skipped_disfluencies(result, first_pass, expectation.language)


def first_pass_of(windows: Sequence[Window]) -> Recognition:
    return Recognition(
        tuple(word for each in windows for word in each.in_passage_time(each.first_pass.words))
    )


def after(expectation: Expectation, recognition: Recognition) -> Expectation:
    """Return what is expected once these words have been said."""
    return expectation.moved(continued(expectation.context, recognition).before)
