"""The two hearings of a recording: a sketch that finds the segment, and one that gives the text."""

from collections.abc import Sequence
from dataclasses import replace

from dictate.audio.endpointing import split_into_chunks
from dictate.audio.samples import Samples
from dictate.evidence.context import Context
from dictate.speech import pipeline
from dictate.speech.pipeline import Pass
from dictate.speech.protocol import Burst
from dictate.speech.recogniser import Recogniser
from dictate.speech.rehearing import Rehearer
from dictate.speech.results import Recognition
from dictate.speech.service import ModelService


class TwoHearings:
    """Nobody reads the first hearing. So if one model does both, it searches no lattice the first time."""

    def __init__(self, service: ModelService) -> None:
        self._supply = service.supply
        has_second_model = service.load_second_pass()
        recogniser = service.recogniser if has_second_model else _without_lattice(service.recogniser)
        self._first = Pass(service.engine, recogniser)
        self._last = Rehearer(service.last_pass, joins_only=False)

    def sketch(self, audio: Samples, context: Context) -> Recognition:
        """Recognise speech well enough to follow it."""
        recogniser, expectation = self._first.recogniser, self._supply.expectation(context, wait=True)
        chunks = split_into_chunks(audio, recogniser.variant.options)
        searched = pipeline.search(chunks, expectation, self._first, None)
        return pipeline.rescore(searched, recogniser, expectation)

    def settle(self, bursts: Sequence[Burst], context: Context) -> Recognition:
        """Hear sketched speech as one text, with all the evidence."""
        return self._last.hear(bursts, self._supply.expectation(context, wait=True))


def _without_lattice(recogniser: Recogniser) -> Recogniser:
    variant = recogniser.variant
    search = replace(variant.search, mt_score=False, soundalikes=False, iterate=False)
    options = replace(variant.options, branches=0)
    return replace(recogniser, variant=replace(variant, search=search, options=options))
