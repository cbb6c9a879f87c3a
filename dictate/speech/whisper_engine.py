"""Whisper as a speech engine."""

from collections.abc import Sequence

import numpy as np

from dictate.audio.activity import FRAME
from dictate.audio.samples import RATE
from dictate.language import profile
from dictate.language.mark_names import with_dots_named
from dictate.neural.store import Notify
from dictate.speech.engines import Request
from dictate.speech.lattice.edits import EditLattice
from dictate.speech.lattice.iteration import iterated
from dictate.speech.whisper.decoding import first_pass
from dictate.speech.whisper.joint_decoder import JointDecoder
from dictate.speech.whisper.model import FRAME_S, Whisper
from dictate.speech.whisper.search import LatticeBuilder


def load(model: str | None, language: str, notify: Notify | None) -> "WhisperEngine":
    return WhisperEngine(Whisper(model, profile.load(language).base, notify))


class WhisperEngine:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper

    def live(self, request: Request) -> str:
        # No prompt: with one, a small model writes the rest of the sentence before it is spoken.
        expected = request.expectation.texts[: request.options.fusion_texts]
        return " ".join(first_pass(self._decoder(request, [""]), expected, request.draft, fused=True))

    def search(self, request: Request) -> EditLattice:
        expectation, how = request.expectation, request.how
        prompt = expectation.prompt if how.prompt else ""
        both_ways = how.unprompted and prompt
        decoder = self._decoder(request, ["", prompt] if both_ways else [prompt])
        expected = expectation.texts[: request.options.fusion_texts]
        words = with_dots_named(
            first_pass(decoder, expected, request.draft), profile.load(expectation.language)
        )
        if not words:
            return EditLattice()

        def lattice_round(words: Sequence[str]) -> EditLattice:
            return LatticeBuilder(decoder, words, request).build()

        lattice = lattice_round(words)
        if not how.iterate:
            return lattice
        return iterated(lattice, request.weights.paths[lattice.kind], lattice_round)

    def _decoder(self, request: Request, prompts: Sequence[str]) -> JointDecoder:
        whisper, chunk, options = self._whisper, request.chunk, request.options
        tree = whisper.hear(chunk.audio, options, request.interrupter)
        scorers = [whisper.scorer(tree, prompt, options) for prompt in prompts]
        detector_frames = (np.arange(int(chunk.seconds / FRAME_S)) * FRAME_S * RATE / FRAME).astype(int)
        return JointDecoder(whisper, scorers, chunk.voiced[detector_frames], options)
