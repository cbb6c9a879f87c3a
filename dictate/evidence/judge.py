"""Measuring a change to the recognised words against each source of knowledge."""

import math
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from dictate.evidence import soundalikes
from dictate.evidence.expectation import Expectation
from dictate.evidence.soundalikes import Change
from dictate.language import written
from dictate.language.tokens import bare, tokenize
from dictate.neural.reader import END, Reader
from dictate.neural.tree import Node
from lm.model import score_words

Features = dict[str, float]
MT = "mt"
LOOK_AHEAD = 2  # words after a change whose scores it is taken to alter
_GUESS = -0.4  # the log probability of a token that has not been run yet


class Judge:
    """`readers` are neural models, by the name of their feature. Their scores sharpen as more is evaluated."""

    def __init__(self, expectation: Expectation, words: Sequence[str], readers: Mapping[str, Reader]) -> None:
        self._expectation, self.words, self._readers = expectation, list(words), dict(readers)
        self._before = written.split(expectation.context.before)[-60:]
        self.learnt = list(soundalikes.learnt(expectation, words))
        self._boundaries: dict[str, list[Node]] = {}
        self.scores: dict[str, list[float]] = {}
        for name, reader in readers.items():
            lead = self._before if name == MT else []
            self._boundaries[name] = reader.boundaries(lead + self._seen(name, 0, self.words))[len(lead) :]
        self._evaluate(
            {name: self._needs(name, (0, len(words), tuple(words)), LOOK_AHEAD) for name in readers}
        )
        for name in readers:
            self.scores[name] = self._scores(name, (0, len(words), tuple(words)))
        self._trust = self._trusted() if MT in readers else 0.0
        self._model = expectation.adapted(words)
        self._states = [expectation.state(self._model)]
        self._ngram = []
        for word in words:
            score, state = score_words(self._model, bare(word).split(), self._states[-1])
            self._ngram.append(score)
            self._states.append(state)
        self._plain: dict[Change, Features] = {}

    def evaluate(self, changes: Sequence[Change], ahead: int) -> None:
        """Run the changes' words through the readers, with `ahead` words after each."""
        self._evaluate(
            {
                name: [node for change in changes for node in self._needs(name, change, ahead)]
                for name in self._readers
            }
        )

    def features(self, change: Change) -> Features:
        start, end, new = change
        if change not in self._plain:
            self._plain[change] = self._plain_features(change)
        found = dict(self._plain[change])
        for name in self._readers:
            ours, theirs = self._scores(name, change), self.scores[name][start : end + LOOK_AHEAD]
            found[name] = sum(ours) - sum(theirs)
            if name == MT:
                rest = self.words[end : end + LOOK_AHEAD]
                found["mt_mixed"] = self._mixed([*new, *rest], ours) - self._mixed(self.words[start:], theirs)
        return found

    def ngram(self, change: Change) -> float:
        start, end, new = change
        tokens = [
            token for word in (*new, *self.words[end : end + LOOK_AHEAD]) for token in bare(word).split()
        ]
        return score_words(self._model, tokens, self._states[start])[0] - sum(
            self._ngram[start : end + LOOK_AHEAD]
        )

    def signs(self, at: int) -> Features:
        word = bare(self.words[at])
        found = {name: scores[at] for name, scores in self.scores.items()}
        return found | {"ngram": self._ngram[at], "unknown": self._unknown(word), "name": self._name(word)}

    def _plain_features(self, change: Change) -> Features:
        start, end, new = change
        old = self.words[start:end]
        ours, theirs = (tokenize(" ".join(words)) for words in (new, old))
        sounds = self._expectation.sound(new), self._expectation.sound(old)
        frequency = self._expectation.lexicon.log_frequency
        return {
            "ngram": self.ngram(change),
            "frequency": sum(map(frequency, ours)) - sum(map(frequency, theirs)),
            "words": len(ours) - len(theirs),
            "unknown": sum(map(self._unknown, ours)) - sum(map(self._unknown, theirs)),
            "name": sum(map(self._name, ours)) - sum(map(self._name, theirs)),
            "learnt": change in self.learnt,
            "change": ours != theirs,
            "distance": Levenshtein.distance(*sounds),
            "phonemes": len(sounds[0]) - len(sounds[1]),
        }

    def _name(self, token: str) -> float:
        return token.rpartition("'")[2] in self._expectation.names or token in self._expectation.names

    def _unknown(self, token: str) -> float:
        return not (self._expectation.lexicon.knows(token) or self._name(token))

    def _seen(self, name: str, start: int, words: list[str]) -> list[str]:
        """The words as a reader should get them. The MT reads on from the text before the cursor."""
        if (
            name == MT
            and start == 0
            and words
            and not written.opens_sentence([*self._before, *words], len(self._before))
        ):
            return [words[0] if self._name(bare(words[0])) else written.uncapitalised(words[0]), *words[1:]]
        return words

    def _window(self, name: str, change: Change, ahead: int) -> list[str]:
        start, end, new = change
        closing = [] if name == MT else [END]  # a burst may stop anywhere in the translation
        return self._seen(name, start, [*new, *[*self.words, *closing][end : end + ahead]])

    def _needs(self, name: str, change: Change, ahead: int) -> list[Node]:
        reader, after = self._readers[name], self._boundaries[name][change[0]]
        tokens = reader.tokens(self._window(name, change, ahead))
        return after.path(tokens)[: -1 if ahead else None]

    def _scores(self, name: str, change: Change) -> list[float]:
        after = self._boundaries[name][change[0]]
        return self._readers[name].scores(self._window(name, change, LOOK_AHEAD), after, _GUESS)

    def _evaluate(self, needs: Mapping[str, list[Node]]) -> None:
        for tree in {reader.tree: None for reader in self._readers.values()}:
            tree.evaluate(
                node for name, nodes in needs.items() if self._readers[name].tree is tree for node in nodes
            )

    def _background(self, word: str) -> float:
        return sum(map(self._expectation.lexicon.log_frequency, bare(word).split()))

    def _trusted(self) -> float:
        """The share of the words that the MT explains better than chance, by expectation-maximisation."""
        odds = [
            math.exp(min(score - self._background(word), 30))
            for word, score in zip(self.words, self.scores[MT], strict=True)
        ]
        trust = 0.7
        for _ in range(5):
            trust = (sum(trust * odd / (trust * odd + 1 - trust) for odd in odds) + 1) / (len(odds) + 2)
        return trust

    def _mixed(self, words: Sequence[str], scores: Sequence[float]) -> float:
        """The MT's scores with a floor, since a translator may well choose a word that it would not."""
        return sum(
            math.log(
                self._trust * math.exp(score) + (1 - self._trust) * math.exp(self._background(word)) + 1e-300
            )
            for word, score in zip(words, scores, strict=False)
        )

    def predicted(self, at: int) -> Node | None:
        """The MT's view in front of word `at`."""
        return self._boundaries[MT][at] if MT in self._readers else None
