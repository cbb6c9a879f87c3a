"""What every language model offers."""

from collections.abc import Hashable, Iterable
from typing import Any, Protocol

END = "</s>"
UNKNOWN = "<unk>"
State = Hashable


class LanguageModel(Protocol):
    def start(self) -> State:
        """The state at the beginning of a sentence."""

    def score(self, state: Any, word: str) -> tuple[float, State]:
        """The word's log probability, and the state after it. An unknown word scores as `UNKNOWN`."""

    def __contains__(self, word: str) -> bool: ...


def score_words(
    model: LanguageModel, words: Iterable[str], state: State | None = None
) -> tuple[float, State]:
    """The log probability of words in a row, from `state` or else from the beginning of a sentence."""
    total, state = 0.0, model.start() if state is None else state
    for word in words:
        score, state = model.score(state, word)
        total += score
    return total, state
