"""Post-edit distances, as defined for SECTra_w (Huynh, Boitet and Blanchon)."""

from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein


@dataclass(frozen=True)
class Weights:
    characters: float = 0.2
    words: float = 0.8


@dataclass(frozen=True)
class Distance:
    dc: int  # characters inserted, deleted or exchanged
    dw: int  # the same for whitespace-separated words
    dsent: float


PAPER_WEIGHTS = Weights()


def distance(output: str, edited: str, weights: Weights = PAPER_WEIGHTS) -> Distance:
    dc = Levenshtein.distance(output, edited)
    dw = Levenshtein.distance(output.split(), edited.split())
    return Distance(dc, dw, round(weights.characters * dc + weights.words * dw, 10))
