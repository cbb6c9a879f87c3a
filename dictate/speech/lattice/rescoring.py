"""Lattice rescoring: the best path through an edit lattice, its words' confidences, and its rivals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dictate.language.tokens import bare, tokenize
from dictate.speech.lattice.edits import Edit, EditLattice, Feature, Features, weigh
from dictate.speech.options import DEFAULTS, RescoringOptions
from dictate.speech.results import Alternative, Dropped, Recognition, Word
from lm.lattice import Arc, Lattice, Path, rescore_nbest
from lm.model import LanguageModel, State

Posteriors = Mapping[Edit, float]  # a word of the first pass is the edit that keeps it


@dataclass(frozen=True)
class Rescorer:
    weights: Features
    confidence: Features
    options: RescoringOptions = DEFAULTS
    model: LanguageModel | None = None
    state: State = None  # the model's, in front of the first word
    nbest: int = 0  # above 0, the model sees only this many paths

    def recognition(self, lattice: EditLattice) -> Recognition:
        if not lattice.words:
            return Recognition()
        paths, posteriors = self._search(lattice)
        best = edits_of(paths[0])
        words = [
            replace(word, confidence=round(_logistic(weigh(features, self.confidence)), 4))
            for word, features in _words(lattice, best, posteriors)
        ]
        texts = [(_text(lattice, edits_of(path)), path.score) for path in paths[: self.options.hypotheses]]
        return Recognition(tuple(words), _alternatives(lattice, best, posteriors), tuple(texts))

    def confidence_features(self, lattice: EditLattice) -> list[tuple[Word, Features]]:
        """Return the best path's words, each with what its confidence is made from."""
        paths, posteriors = self._search(lattice)
        return _words(lattice, edits_of(paths[0]), posteriors)

    def _search(self, lattice: EditLattice) -> tuple[list[Path], Posteriors]:
        # The model scores whole paths here. The edits' own n-gram feature only served to prune the search.
        graph = word_lattice(lattice, self.weights | {Feature.NGRAM: 0.0})
        weight = self.weights.get(Feature.NGRAM, 0.0)
        if self.model is not None and self.nbest:
            paths = rescore_nbest(graph.nbest(self.nbest), self.model, weight, self.state, finished=False)
        else:
            if self.model is not None:
                graph = graph.rescored(self.model, weight, self.state, finished=False)
            paths = graph.nbest(self.options.hypotheses)
        shares = graph.posteriors(self.options.posterior_scale)
        return paths, {edit: share for edit, share in shares.items() if isinstance(edit, Edit)}


def word_lattice(lattice: EditLattice, weights: Features) -> Lattice:
    """Turn each word and each edit into a weighted arc, labelled with its edit."""
    scores = {edit: weigh(features, weights) for edit, features in lattice.edits.items()}
    kept = {Edit(n, n + 1, (word.text,)): 0.0 for n, word in enumerate(lattice.words)}
    return Lattice(
        Arc(edit.start, edit.end, tuple(tokenize(" ".join(edit.words))), score, edit)
        for edit, score in (kept | scores).items()
    )


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -30)))


def edits_of(path: Path) -> list[Edit]:
    return [arc.label for arc in path.arcs if isinstance(arc.label, Edit)]


def _written(lattice: EditLattice, edits: Sequence[Edit]) -> list[tuple[str, ...]]:
    """Return each edit's words. Two side by side were scored apart, and may have supplied the same word."""
    written: list[tuple[str, ...]] = []
    for n, edit in enumerate(edits):
        both_new = n > 0 and edit in lattice.edits and edits[n - 1] in lattice.edits
        twice = both_new and len(edit.words) > 1 and written[-1][-1:] == edit.words[:1]
        written.append(edit.words[1:] if twice else edit.words)
    return written


def _text(lattice: EditLattice, edits: Sequence[Edit]) -> str:
    return " ".join(word for words in _written(lattice, edits) for word in words)


def _words(lattice: EditLattice, best: Sequence[Edit], posteriors: Posteriors) -> list[tuple[Word, Features]]:
    found = []
    for edit, texts in zip(best, _written(lattice, best), strict=True):
        begins, ends = lattice.words[edit.start].start, lattice.words[edit.end - 1].end
        pace = (ends - begins) / max(len(texts), 1)
        overlapping = [other for other in posteriors if other.start < edit.end and edit.start < other.end]
        overlapping = [other for other in overlapping if not _adds_speech(lattice, other, edit)]
        features = _confidence_features(lattice, edit)
        surprise = math.log(1e-3 - features.get(Feature.WHISPER, 0.0))
        features = features | {Feature.SURPRISE: surprise, Feature.BIAS: 1.0}
        for n, text in enumerate(texts):
            # A rival that only changes the punctuation, or another word, agrees on this one.
            share = sum(posteriors[other] for other in overlapping if bare(text) in map(bare, other.words))
            share = min(max(share, 1e-3), 1 - 1e-4)
            word = Word(text, round(begins + n * pace, 2), round(begins + (n + 1) * pace, 2))
            found.append((word, features | {Feature.POSTERIOR: math.log(share / (1 - share))}))
    return found


def _adds_speech(lattice: EditLattice, rival: Edit, chosen: Edit) -> bool:
    """Tell whether a rival accounts for more speech, and so casts doubt even on the words that it keeps."""
    coverage = [lattice.edits.get(edit, {}).get(Feature.COVERAGE, 0.0) for edit in (rival, chosen)]
    return coverage[0] > coverage[1]


def _confidence_features(lattice: EditLattice, edit: Edit) -> Features:
    """Return a word's own features, or for an edit those of the words it replaces plus its differences."""
    replaced = lattice.confidence_features[edit.start : edit.end]
    if edit not in lattice.edits:
        return replaced[0]
    differences = lattice.edits[edit]
    features = {Feature.CHANGE: differences[Feature.CHANGE]}
    for name in replaced[0]:
        total = sum(own[name] for own in replaced) + differences.get(name, 0.0)
        mean = total / max(len(edit.words), 1)
        features[name] = min(mean, 0.0) if name in (Feature.WHISPER, Feature.FIRST_POSTERIOR) else mean
    return features


def _alternatives(
    lattice: EditLattice, best: Sequence[Edit], posteriors: Posteriors
) -> tuple[Alternative, ...]:
    """Express the arcs that the best path did not take as replacements for its own words."""
    words, starts, ends = list[str](), dict[int, int](), dict[int, int]()
    for edit, texts in zip(best, _written(lattice, best), strict=True):
        width = edit.end - edit.start
        for n in range(width):  # an arc that begins or ends inside this one does so in proportion
            starts[edit.start + n] = len(words) + n * len(texts) // width
            ends[edit.start + n + 1] = len(words) + math.ceil((n + 1) * len(texts) / width)
        words += texts
    shares: dict[tuple[int, int, str], float] = {}
    for rival, share in _rivals(lattice, best, posteriors):
        start, end, new = starts[rival.start], ends[rival.end], list(rival.words)
        while end - start > 1 and new and new[-1] == words[end - 1]:
            end, new = end - 1, new[:-1]
        while end - start > 1 and new and new[0] == words[start]:
            start, new = start + 1, new[1:]
        if new != words[start:end]:
            key = start, end, " ".join(new)
            shares[key] = shares.get(key, 0.0) + share
    ranked = sorted(shares, key=lambda key: -shares[key])
    return tuple(Alternative(*key, float(f"{min(shares[key], 1.0):.3g}")) for key in ranked)


def _rivals(lattice: EditLattice, best: Sequence[Edit], posteriors: Posteriors) -> list[tuple[Edit, float]]:
    """Return the arcs off the best path. Words of the first pass that one edit replaced count as one."""
    rivals = {edit: share for edit, share in posteriors.items() if edit not in best}
    restored = []
    for edit in best:
        if edit.end - edit.start > 1:
            texts = tuple(word.text for word in lattice.words[edit.start : edit.end])
            shares = [rivals.pop(Edit(n, n + 1, (text,))) for n, text in enumerate(texts, edit.start)]
            restored.append((Edit(edit.start, edit.end, texts), min(shares)))
    return [*rivals.items(), *restored]


def joined(parts: Sequence[tuple[float, Recognition]]) -> Recognition:
    """Join the chunks of one utterance. Each comes with the second at which it began."""
    words: list[Word] = []
    alternatives: list[Alternative] = []
    pauses, spoken = [], [(began, part) for began, part in parts if part.words]
    for began, part in spoken:
        at = len(words)
        pauses.append(at)
        words += [
            replace(w, start=round(w.start + began, 2), end=round(w.end + began, 2)) for w in part.words
        ]
        alternatives += [
            replace(other, start=other.start + at, end=other.end + at) for other in part.alternatives
        ]
    dropped, count = list[Dropped](), 0
    for _, part in parts:
        dropped += [replace(each, at=each.at + count) for each in part.dropped]
        count += len(part.words)
    texts, total = [part.text for _, part in spoken], sum(part.candidates[0][1] for _, part in spoken)
    candidates = {
        " ".join([*texts[:n], text, *texts[n + 1 :]]): total + score - part.candidates[0][1]
        for n, (_, part) in enumerate(spoken)
        for text, score in part.candidates
    }
    return Recognition(
        tuple(words),
        tuple(sorted(alternatives, key=lambda other: -other.probability)),
        tuple(sorted(candidates.items(), key=lambda pair: -pair[1])[: DEFAULTS.hypotheses]),
        tuple(pauses[1:]),
        tuple((began + start, began + end) for began, part in parts for start, end in part.speech),
        tuple(dropped),
        joined([(began, part.verbatim) for began, part in parts]) if dropped else None,
    )
