"""Forced scoring: a decoder's path along the recognised words, from which an edit can branch at any word."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from dictate.neural.scorer import TokenScorer
from dictate.neural.tree import Node, Tree
from dictate.speech.lattice.edits import Edit
from dictate.speech.options import FeatureOptions


class ForcedPath:
    """A path along `words`, the first of which is word number `first`, after the words of `history`.

    `rewritten` gives an edit's words as this decoder is to read them. An `optimistic` path expects the best
    of tokens that it has not run, so that no good edit is pruned.
    """

    def __init__(
        self,
        scorer: TokenScorer,
        words: Sequence[str],
        options: FeatureOptions,
        *,
        first: int = 0,
        history: Sequence[str] = (),
        rewritten: Callable[[Edit], Sequence[str]] = lambda edit: edit.words,
        optimistic: bool = True,
    ) -> None:
        self.scorer, self.first = scorer, first
        self._words, self._options = list(words), options
        self._rewritten, self._optimistic = rewritten, optimistic
        self.whole = Edit(first, first + len(words), tuple(words))
        self._boundaries = scorer.boundaries([*history, *self._window(self.whole, 0)])[len(history) :]

    def needs(self, edit: Edit, ahead: int) -> list[Node]:
        """Return the nodes that score the edit and `ahead` more words, or the next word's first token."""
        nodes = self._boundaries[edit.start - self.first].path(self.scorer.tokens(self._window(edit, ahead)))
        return nodes[:-1] if ahead else nodes

    def tokens_before(self, at: int) -> int:
        return self._boundaries[at - self.first].depth

    def has_run(self, edit: Edit, ahead: int) -> bool:
        return all(node.log_probs is not None for node in self.needs(edit, ahead))

    @cached_property
    def base(self) -> list[float]:
        """The words' own log probabilities, once `whole` has been evaluated."""
        return self.scorer.scores(self._window(self.whole, 0), self._boundaries[0])

    def compare(self, edit: Edit) -> tuple[list[float], list[float]]:
        """Return the scores of the new words and of those that they replace, each with the words after."""
        options, start, end = self._options, edit.start - self.first, edit.end - self.first
        guess = options.optimistic_token if self._optimistic else options.typical_token
        scores = self.scorer.scores(self._window(edit, options.look_ahead), self._boundaries[start], guess)
        if not self.has_run(edit, options.look_ahead):
            for at, old in enumerate(self.base[end : end + options.look_ahead], len(edit.words)):
                scores[at] = min(scores[at], old + options.optimistic_gain) if self._optimistic else old
        return scores, self.base[start : end + options.look_ahead]

    def _window(self, edit: Edit, ahead: int) -> list[str]:
        end = edit.end - self.first
        return [*self._rewritten(edit), *self._words[end : end + ahead]]


def evaluate(wanted: Iterable[tuple[ForcedPath, Edit]], ahead: int) -> None:
    """Run these edits and `ahead` words after each, in one pass for each decoder."""
    needs: dict[Tree, list[Node]] = {}
    for path, edit in wanted:
        needs.setdefault(path.scorer.tree, []).extend(path.needs(edit, ahead))
    for tree, nodes in needs.items():
        tree.evaluate(nodes)
