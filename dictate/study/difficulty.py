"""Whether a study's texts are equally hard. TransType2's last trial was spoilt by one that was not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dictate.language.tokens import count_words, tokenize

_RATIOS = {
    "words": ("length", 1.25),
    "words_per_sentence": ("sentence length", 1.2),
}  # the most over the least
_SHARES = {
    "repeated_percent": "internal repetition",
    "in_memory_percent": "overlap with the memory",
    "in_other_texts_percent": "overlap with the study's other texts",
}
_POINTS = 5.0  # of difference between two shares
_HIGH_OVERLAP = 20.0  # percent


@dataclass(frozen=True)
class Difficulty:
    """The percentages are shares of the text's sentences."""

    text: str
    sentences: int
    words: int
    words_per_sentence: float
    repeated_percent: float  # that came earlier in the same text
    in_memory_percent: float | None  # with an exact or fuzzy match; None if no memory was consulted
    in_other_texts_percent: float


def difficulty(
    text: str, sentences: Sequence[str], elsewhere: Sequence[str], in_memory: int | None
) -> Difficulty:
    """`elsewhere` are the other texts' sentences. `in_memory` counts this one's that have a match."""
    counts, others = Counter(map(_key, sentences)), set(map(_key, elsewhere))
    words, each = sum(map(count_words, sentences)), 100 / len(sentences)
    return Difficulty(
        text,
        len(sentences),
        words,
        words_per_sentence=words / len(sentences),
        repeated_percent=each * (len(sentences) - len(counts)),
        in_memory_percent=None if in_memory is None else each * in_memory,
        in_other_texts_percent=each * sum(count for key, count in counts.items() if key in others),
    )


def _key(sentence: str) -> str:
    return " ".join(tokenize(sentence))


def imbalances(texts: Sequence[Difficulty]) -> list[str]:
    """A warning for each way in which the texts differ enough to pass for an effect of the mode."""
    warnings = []
    for field in (*_RATIOS, *_SHARES):
        measured = sorted(
            (getattr(each, field), each.text) for each in texts if getattr(each, field) is not None
        )
        if not measured:
            continue
        (least, easy), (most, hard) = measured[0], measured[-1]
        if field in _RATIOS:
            name, ratio = _RATIOS[field]
            if most > least * ratio:
                lengths = f"{round(most, 1)} words in {hard}, {round(least, 1)} in {easy}"
                warnings.append(f"The texts differ in {name}: {lengths}.")
        elif most - least > _POINTS:
            shares = f"{most:.0f}% of the sentences of {hard}, {least:.0f}% of {easy}"
            warnings.append(f"The texts differ in {_SHARES[field]}: {shares}.")
        elif least > _HIGH_OVERLAP:
            warnings.append(f"Every text has much {_SHARES[field]}: {least:.0f}% of its sentences or more.")
    return warnings
