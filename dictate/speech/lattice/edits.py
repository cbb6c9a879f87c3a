"""The edit lattice: a first pass, and the edits to it that a search found, each with its features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dictate.speech.results import Word


class Feature(StrEnum):
    """Everything that has a weight. The values are the names in weight files and in `weights.NAME`."""

    # Of an edit, as differences from the words that it replaces. docs/architecture.md explains each.
    WHISPER = "whisper"
    PROMPT = "prompt"
    UNPROMPTED_GAIN = "blind_gain"
    UNPROMPTED_VETO = "blind_veto"
    INTERNAL_LM = "habit"
    PARTLY_SCORED = "guessed"
    UNSCORED = "unread"
    MT = "mt"
    RAW_MT = "mt_raw"
    NGRAM = "ngram"
    FREQUENCY = "frequency"
    WORDS = "words"
    UNKNOWN = "unknown"
    NAME = "name"
    RESPELT = "respelt"
    LEARNT = "learnt"
    FAVOURED = "favoured"
    CHANGE = "change"
    DISTANCE = "distance"
    HOMOPHONE = "homophone"
    COVERAGE = "coverage"
    OVERRUN = "overrun"
    MARKS = "marks"
    AGREEMENT = "agreement"
    FIRST_POSTERIOR = "first_posterior"
    # Of an edit from Vosk's lists
    ACOUSTIC = "acoustic"
    GRAMMAR = "grammar"
    MISFIT = "misfit"
    # Of a word's confidence
    BIAS = "bias"
    POSTERIOR = "posterior"
    SURPRISE = "surprise"
    # Of a place in a word's list of alternatives
    HEARD = "heard"
    UNHEARD = "unheard"
    LETTERS = "letters"
    EXPECTED = "expected"
    SCRAP = "scrap"
    ENDING = "ending"
    SPAN = "span"
    ADDED = "added"
    DROPPED = "dropped"
    DOUBLED = "doubled"
    ALIGNED = "aligned"
    EXPECTED_PAIRS = "expected_pairs"
    SAME_LETTERS = "same_letters"
    RARITY = "rarity"
    COMMA_ADDED = "comma_added"
    COMMA_DROPPED = "comma_dropped"
    OTHER_MARK = "other_mark"
    SOURCE_MARKS = "source_marks"
    SOURCE_COMMAS = "source_commas"
    RAISED = "raised"
    LOWERED = "lowered"
    FUNCTION_WORD = "function_word"
    SPARE = "spare"
    MISCASED = "miscased"
    WORDS_AND_MARKS = "words_and_marks"
    # Of a drop
    SHORT_PAUSE = "short_pause"
    LONG_PAUSE = "long_pause"
    PAUSE_NEARBY = "pause_nearby"
    FILLED_PAUSE = "filled_pause"
    EDITING_TERM = "editing_term"
    ASIDE = "aside"
    BARE_ASIDE = "bare_aside"
    UNDELIMITED = "undelimited"
    REPEATED = "repeated"
    SET_OFF = "set_off"
    EMPHATIC = "emphatic"
    RETRACED = "retraced"
    REPLACED = "replaced"
    MISPLACED = "misplaced"
    FRAGMENT = "fragment"
    ENDS_SENTENCE = "ends_sentence"
    ENDS_CLAUSE = "ends_clause"
    CROSSES_SENTENCE = "crosses_sentence"
    NEXT_SENTENCE = "next_sentence"
    RESTART = "restart"
    CONTINUATION_GAIN = "continuation_gain"
    REPAIR_SUPPORT = "repair_support"
    RUN_ON_SUPPORT = "run_on_support"
    LOST_SUPPORT = "lost_support"
    LISTED = "listed"
    RIVALRY = "rivalry"
    LOST_STRAYS = "lost_strays"
    EDITING_SUPPORT = "editing_support"


Features = dict[Feature, float]
_NAMES = frozenset(Feature)


def check_names(names: Iterable[str]) -> None:
    """Refuse a misspelt feature, which would otherwise count for nothing."""
    if unknown := set(names) - _NAMES:
        raise ValueError(f"There is no feature {', '.join(sorted(unknown))}.")


def weigh(features: Features, weights: Mapping[Feature, float]) -> float:
    """Return the weighted sum. A feature that these weights leave out is not used."""
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


class Edit(NamedTuple):
    """The written words to put in the place of `words[start:end]`. An insertion takes in a neighbour."""

    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class EditLattice:
    """What a search found, before any weights are applied. It can be stored, and rescored many times."""

    kind: str = "whisper"  # names its weights: "+mt" if the MT scored the edits; "nbest" for plain lists
    words: tuple[Word, ...] = ()  # the first pass
    edits: dict[Edit, Features] = field(default_factory=dict)
    confidence_features: tuple[Features, ...] = ()  # for each word of the first pass

    def __post_init__(self) -> None:
        for features in (*self.edits.values(), *self.confidence_features):
            check_names(features)
