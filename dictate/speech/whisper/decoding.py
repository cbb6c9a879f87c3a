"""Whisper's first pass: greedy decoding through a list of logit filters, sped up by speculative decoding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from dictate.language import written
from dictate.neural.network import Floats
from dictate.neural.tree import Node
from dictate.speech.options import FirstPassOptions
from dictate.speech.whisper.joint_decoder import JointDecoder
from dictate.speech.whisper.model import FRAME_S
from lm.ngram import History, NgramModel

Texts = Sequence[tuple[str, float]]  # each with its count


@dataclass
class Prefix:
    """The text decoded so far."""

    tokens: list[int] = field(default_factory=list)
    frame: int = 0  # the furthest that the decoder has attended to
    advanced: int = 0  # the number of tokens when it last went further
    skipped_s: float = 0.0  # the most speech that its attention passed over in one step


class LogitFilter(Protocol):
    def apply(self, scores: Floats, prefix: Prefix) -> None:
        """Change the next token's scores in place."""


@dataclass(frozen=True)
class CoveragePenalty:
    """Makes ending the text cost more, the more speech lies beyond the decoder's attention."""

    decoder: JointDecoder

    def apply(self, scores: Floats, prefix: Prefix) -> None:
        options = self.decoder.options
        uncovered = max(0.0, self.decoder.speech_seconds(prefix.frame) - options.last_word_s)
        scores[self.decoder.whisper.end] -= options.uncovered_cost * uncovered if prefix.tokens else np.inf


class LoopBreaker:
    """Takes a loop out of the text, and rules out the token that would begin it again."""

    def __init__(self) -> None:
        self.ruled_out: list[tuple[int, int]] = []  # a place in the text, and a token

    def cut(self, prefix: Prefix, period: int) -> None:
        tokens = prefix.tokens
        while tokens[-2 * period : -period] == tokens[-period:]:
            del tokens[-period:]
        self.ruled_out.append((len(tokens), tokens[-period]))

    def apply(self, scores: Floats, prefix: Prefix) -> None:
        for place, token in self.ruled_out:
            if place == len(prefix.tokens):
                scores[token] = -np.inf


class ShallowFusion:
    """Favours those of Whisper's best tokens that continue the expected texts. It never delays the end."""

    def __init__(self, decoder: JointDecoder, expected: Texts) -> None:
        self._decoder, self._model = decoder, _TokenNgrams(decoder, expected)

    def apply(self, scores: Floats, prefix: Prefix) -> None:
        options = self._decoder.options
        if scores.argmax() == self._decoder.whisper.end:
            return
        for token in self._decoder.top_tokens(scores, options.fusion_beam):
            probability = self._model.probability(prefix.tokens, token)
            scores[token] += options.fusion_weight * math.log1p(probability / options.fusion_floor)


class Speculator:
    """Speculative decoding: guessed tokens are run along with the known ones, so a good guess saves steps."""

    def __init__(self, decoder: JointDecoder, texts: Texts) -> None:
        self._decoder, self._model = decoder, _TokenNgrams(decoder, texts)
        self._length = 0
        self._guess: list[int] = []

    def evaluate(self, nodes: Sequence[Node], tokens: Sequence[int]) -> None:
        """Give the nodes that follow `tokens` their scores, unless a guess has already done so."""
        if nodes[0].log_probs is not None:
            return
        options = self._decoder.options
        was_right = self._guess and tokens[-1 - len(self._guess) : -1] == self._guess
        self._length = (
            min(2 * self._length, options.max_speculation) if was_right else options.min_speculation
        )
        self._guess = self._model.continuation(tokens, self._length)
        self._decoder.evaluate([step for node in nodes for step in node.path(self._guess)])


def first_pass(
    decoder: JointDecoder, expected: Texts = (), draft: str = "", *, fused: bool = False
) -> list[str]:
    """Return the written words. The `draft` and the `expected` texts make that quicker.

    If `fused`, those texts also sway the choice. That helps the live words, which no lattice will mend.
    """
    options = decoder.options
    words, skipped_s = _greedy(decoder, expected, draft, fused=fused)
    if skipped_s <= options.skipped_s or len(decoder.scorers) == 1:
        return words
    # With a prompt, Whisper may leap over speech that it has read, or recite what was never said.
    unprompted, missed_s = _greedy(replace(decoder, scorers=decoder.scorers[:1]), (), " ".join(words))
    covers_more = missed_s < skipped_s - options.skipped_s
    says_more = len(unprompted) > len(words) + options.skipped_words
    return unprompted if covers_more or says_more else words


def _greedy(
    decoder: JointDecoder, expected: Texts, draft: str, *, fused: bool = False
) -> tuple[list[str], float]:
    """Return the words, and the most speech, in seconds, that the decoder's attention passed over."""
    options, prefix = decoder.options, Prefix()
    loops = LoopBreaker()
    filters: list[LogitFilter] = [CoveragePenalty(decoder), loops]
    if fused and expected:
        filters.append(ShallowFusion(decoder, expected))
    speculator = Speculator(decoder, [*expected, (draft, options.draft_count)])
    limit = options.spare_tokens + options.tokens_per_s * FRAME_S * len(decoder.speech)
    nodes = [scorer.root for scorer in decoder.scorers]
    while len(prefix.tokens) < min(limit, options.max_tokens):
        speculator.evaluate(nodes, prefix.tokens)
        scores = decoder.joint_scores(nodes)
        for logit_filter in filters:
            logit_filter.apply(scores, prefix)
        token = int(scores.argmax())
        if token == decoder.whisper.end:
            break
        prefix.tokens.append(token)
        if period := _loop_period(prefix.tokens, options):
            has_speech_left = decoder.speech_seconds(prefix.frame) > options.last_word_s
            if not has_speech_left or len(loops.ruled_out) == options.broken_loops:
                del prefix.tokens[-2 * period :]
                break
            loops.cut(prefix, period)
            nodes = [scorer.root.path(prefix.tokens)[-1] for scorer in decoder.scorers]
            continue
        frame = decoder.attended_frame(nodes)
        prefix.skipped_s = max(prefix.skipped_s, decoder.speech_seconds(prefix.frame, frame))
        if frame > prefix.frame:
            prefix.frame, prefix.advanced = frame, len(prefix.tokens)
        nodes = [node.child(token) for node in nodes]
    words = written.split(decoder.whisper.text(_without_echo(prefix, options)))
    return words, max(prefix.skipped_s, decoder.speech_seconds(prefix.frame))


def _without_echo(prefix: Prefix, options: FirstPassOptions) -> list[int]:
    """Drop a closing repeat of earlier words, if the attention reached no new audio: it was not spoken."""
    tokens = prefix.tokens
    earliest = max(prefix.advanced - 1, 0)  # it is begun while looking at the last of the speech
    for cut in range(earliest, len(tokens) - options.echo_tokens + 1):
        echo = tokens[cut:]
        if any(tokens[start : start + len(echo)] == echo for start in range(cut - len(echo) + 1)):
            return tokens[:cut]
    return tokens


def _loop_period(tokens: Sequence[int], options: FirstPassOptions) -> int:
    """Return the length of a stretch that has now been written too often to be speech, or zero."""
    for period in range(1, len(tokens) // options.loop_repeats + 1):
        length = period * max(options.loop_repeats, options.loop_tokens // period)
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            return period
    return 0


class _TokenNgrams:
    """An n-gram model over Whisper's tokens."""

    def __init__(self, decoder: JointDecoder, texts: Texts) -> None:
        self._order = decoder.options.fusion_order
        spelt = [(decoder.scorers[0].tokens(text.split()), count) for text, count in texts]
        self._model = NgramModel([(list(map(str, tokens)), count) for tokens, count in spelt], self._order)

    def probability(self, tokens: Sequence[int], token: int) -> float:
        if str(token) not in self._model:
            return 0.0
        return math.exp(self._model.score(self._history(tokens), str(token))[0])

    def continuation(self, tokens: Sequence[int], length: int) -> list[int]:
        """Return the likeliest next tokens, up to the end of a text."""
        history, found = self._history(tokens), list[int]()
        while len(found) < length and (token := self._model.likeliest(history)) and token.isdigit():
            found.append(int(token))
            history = self._model.score(history, token)[1]
        return found

    def _history(self, tokens: Sequence[int]) -> History:
        history = self._model.start()
        for token in tokens[-self._order :]:
            history = self._model.score(history, str(token))[1]
        return history
