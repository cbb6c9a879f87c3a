"""The one recogniser: an engine's search, rescored with the evidence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dictate.audio.cutter import Piece
from dictate.evidence.expectation import Expectation
from dictate.evidence.hints import Context, Translation
from dictate.evidence.lexicon import load_lexicon
from dictate.language.tokens import tokenize
from dictate.speech.engines import Engine
from dictate.speech.findings import Findings
from dictate.speech.rescoring import Rescorer
from dictate.speech.results import Recognition
from dictate.speech.variants import Variant
from dictate.speech.weights import Weights
from lm.interpolation import Interpolated
from lm.model import LanguageModel
from lm.ngram import NgramModel

_ACOUSTIC = ("whisper", "acoustic")


@dataclass(frozen=True)
class Recogniser:
    variant: Variant
    weights: Weights
    pooled: LanguageModel | None = None  # the whole document's model, in the variants that have one

    def search(
        self, engine: Engine, piece: Piece, expectation: Expectation, draft: str = "", options: Any = None
    ) -> Findings:
        """The costly half. It depends on the variant's `search` alone."""
        return engine.search(piece, self.for_search(expectation), self.variant.search, draft, options)

    def for_search(self, expectation: Expectation) -> Expectation:
        return (
            expectation
            if self.variant.search.uses_source
            else Expectation(Context(0, ""), expectation.language)
        )

    def rescore(self, findings: Findings, expectation: Expectation) -> Recognition:
        """The cheap half."""
        return self.rescorer(findings, expectation).recognition(findings)

    def rescorer(self, findings: Findings, expectation: Expectation) -> Rescorer:
        weights, confidence = self.weights.paths[findings.kind], self.weights.confidence[findings.kind]
        if not self.variant.ngram:
            return Rescorer(dict.fromkeys(_ACOUSTIC, 1.0) | self.variant.weights, confidence)
        model = self.pooled or expectation.adapted([word.text for word in findings.words])
        return Rescorer(
            weights | self.variant.weights, confidence, model, expectation.state(model), self.variant.nbest
        )


def pooled_model(
    variant: Variant, lists: Iterable[Sequence[Translation]], domain: Iterable[str], language: str
) -> LanguageModel:
    """The dictation study's loose integration: every segment's list and the domain text, as one corpus."""
    counts = [(tokenize(entry.text), float(variant.copies)) for entries in lists for entry in entries]
    counts += [(tokenize(sentence), float(variant.domain)) for sentence in domain]
    return Interpolated([(NgramModel(counts), 0.7), (load_lexicon(language), 0.3)])


def in_turn(
    pieces: Iterable[Piece], context: Context, recognise: Callable[[Piece, Context], Recognition]
) -> list[tuple[Piece, Recognition]]:
    """Each piece continues the text of those before it."""
    heard = []
    for piece in pieces:
        heard.append((piece, recognise(piece, context)))
        context = continued(context, heard[-1][1])
    return heard


def continued(context: Context, recognition: Recognition) -> Context:
    return replace(context, before=f"{context.before} {recognition.text}".strip())
