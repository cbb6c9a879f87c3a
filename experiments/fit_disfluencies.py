"""Fit the weights of a drop on texts with disfluencies made by program, and report on other documents.

python experiments/fit_disfluencies.py ../shared/data FOLDER

The texts are human translations with their real sources. In a rewording, the MT's words for a phrase give way
to the translator's, or the other way round, as when one synonym replaces another. All are written as
Whisper writes hesitant speech, with stray stops and capitals at the pauses and some misheard words.
FOLDER keeps the MT's scores.
"""

import pickle
import random
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import sets
from rapidfuzz.distance import Levenshtein
from scipy.special import softmax

from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.language import written
from dictate.language.lexicon import load_lexicon
from dictate.language.sentences import split_sentences
from dictate.language.sound import sound
from dictate.language.tokens import bare
from dictate.mt.translation import Translation
from dictate.mt.translator import load_translator
from dictate.speech.disfluency.candidates import Candidate
from dictate.speech.disfluency.removal import scored_candidates
from dictate.speech.lattice import weights
from dictate.speech.lattice.edits import Features, weigh
from dictate.speech.options import DEFAULTS
from dictate.speech.passage import Hesitation
from dictate.study.fitting import Vector, matrix, minimised
from dictate.tables import read_table

KINDS = ["pause"] * 7 + ["repeat"] * 2 + ["repair"] * 3 + ["announced", "announced", "fragment", "aside"]
REWORDINGS = ["rewording", "rewording", "announced rewording"]
TERMS = {
    "fr": ["non,", "pardon,", "enfin,", "non, pardon,"],
    "de": ["nein,", "ich meine,", "Entschuldigung,"],
}
ASIDES = {"fr": ["comment on dit déjà,", "attends,", "voyons,"], "de": ["wie sagt man noch,", "Moment,"]}


# Where the fit starts, and what it is held to: the made-up texts say little about real commas and pauses.
PRIOR = {
    "bias": -5.0, "short_pause": 0.5, "long_pause": 2.0, "filled_pause": 2.0, "editing_term": 5.0,
    "aside": 2.5, "bare_aside": 2.5, "undelimited": -3.0, "repeated": 5.5, "set_off": -0.5, "doubled": -4.0,
    "expected": -8.0, "retraced": 3.0, "replaced": -0.3, "fragment": 1.5, "ends_sentence": -0.7,
    "ends_clause": -0.7, "crosses_sentence": -4.0, "restart": -0.5, "next_sentence": -5.0,
    "continuation_gain": 0.3, "repair_support": 0.3, "run_on_support": -0.3, "lost_support": -0.5,
    "lost_strays": 1.5, "rivalry": 0.3, "listed": -1.5, "editing_support": -1.0, "misplaced": 1.5,
    "pause_nearby": 0.0,
}  # fmt: skip
STIFFNESS = 2.0
PAUSE_WEIGHT = 4.0  # real speech has far more plain pauses than these texts, and a lost word costs most


@dataclass(frozen=True)
class Case:
    kind: str
    tuning: bool
    words: list[str]
    meant: list[str]  # without case or punctuation
    candidates: list[Candidate]

    def errors(self, candidate: Candidate | None) -> int:
        left = self.words[: candidate.start] + self.words[candidate.end :] if candidate else self.words
        return Levenshtein.distance(list(map(bare, left)), self.meant)


def misheard(word: str, language: str, chance: random.Random, rate: float) -> str:
    front, core, back = written.parts(word)
    others = load_lexicon(language).near(sound(core, language))[:5] if chance.random() < rate else []
    return front + chance.choice(others) + back if others else word


def disfluent(
    words: list[str], others: list[str], kind: str, language: str, chance: random.Random, at: int = 0
) -> tuple[list[str], dict[int, Hesitation]]:
    """Return the words with one disfluency, and the pauses in front of them.

    A rewording says all of `others` in front of word `at`. Any other kind chooses its own place.
    """
    marks = [n for n in range(1, len(words)) if written.parts(words[n - 1])[2]]
    at = at or chance.randrange(1, len(words))
    if kind == "pause":  # often at a mark, or where the text itself repeats a word, which is hardest
        echoes = [n for n in range(1, len(words)) if bare(words[n]) in map(bare, words[max(0, n - 6) : n])]
        at = chance.choice(chance.choice([marks, echoes, echoes, []]) or [at])
    back = {"repeat": chance.choice([1, 1, 2, 2, 3, 4, 6]), "pause": 0, "aside": 0}.get(
        kind, chance.choice([0, 0, 1, 1, 2, 3])
    )
    said, rest = words[:at], words[max(0, at - back) :]
    if kind in REWORDINGS:
        said += others
    elif kind in ("repair", "announced"):
        first = chance.randrange(len(others))
        said += [
            written.uncapitalised(written.parts(word)[1])
            for word in others[first : first + chance.choice([1, 1, 1, 2])]
        ]
    elif kind == "fragment":
        core = written.parts(words[at])[1]
        said.append(core[: max(2, len(core) // 2)])
    said[-1] = misheard(said[-1], language, chance, 0.15)
    rest = [misheard(word, language, chance, 0.05) for word in rest]
    strength = chance.choices(list(Hesitation), [0, 2, 6, 1] if kind != "repeat" else [2, 1, 5, 1])[0]
    if not written.parts(said[-1])[2] and strength:
        said[-1] += chance.choices(
            ["", ",", ".", "..."], [7, 2, 2, 0.5] if kind == "pause" else [3, 4, 3, 1]
        )[0]
    if said[-1].endswith("."):
        rest[0] = written.capitalised(rest[0])
    phrases = TERMS if "announced" in kind else ASIDES if kind == "aside" else {language: [""]}
    between = chance.choice(phrases[language]).split()
    pauses = {
        n: chance.choice([Hesitation.SHORT_PAUSE, Hesitation.LONG_PAUSE])
        for n in marks
        if n < at and chance.random() < 0.4
    }
    shift = random.Random(" ".join(said)).choices([0, -1, 1], [8, 1, 1])[0]  # word times are rough
    return [*said, *between, *rest], pauses | {len(said) + shift: strength}


def texts(data: Path) -> Iterator[tuple[str, bool, str, str]]:
    """Yield a language, whether the text is for tuning, a source and its translation."""
    for row in read_table(data / "stories-fr/manifest.tsv", ["doc", "source", "reference"]):
        if row["doc"] in sets.TUNING_STORIES:
            yield from [("fr", True, row["source"], row["reference"])] * 2
    for language, count in (("fr", 330), ("de", 120)):
        lines = (data / f"news-text/en-{language}.tsv").read_text("utf-8").splitlines()
        rows = [dict(zip(lines[0].split("\t"), line.split("\t"), strict=True)) for line in lines[1:]]
        short = [row for row in rows if len(row["reference"].split()) <= 22]
        for row in random.Random(0).sample(short, count):
            yield language, zlib.crc32(row["doc"].encode()) % 2 == 0, row["source"], row["reference"]


def rewording(words: list[str], other: list[str], chance: random.Random) -> tuple[int, list[str]] | None:
    """Choose a place where another translation has a few other words, and return it with those words."""
    steps = SequenceMatcher(
        None, list(map(bare, words)), list(map(bare, other)), autojunk=False
    ).get_opcodes()
    found = [
        (start, [written.parts(word)[1] for word in other[first:last]])
        for kind, start, end, first, last in steps
        if kind == "replace" and start > 0 and max(end - start, last - first) <= 3
    ]
    return chance.choice(found) if found else None


def cases(data: Path) -> Iterator[Case]:
    chance, previous = random.Random(1), ["chose"]
    translators = {language: load_translator(None, "en", language) for language in TERMS}
    for language, tuning, source, reference in texts(data):
        words, kind = written.split(reference), chance.choice(KINDS)
        if not 4 <= len(words) <= 30:
            continue
        # The MT's text costs more than all the scoring. It tells sentences apart, and supplies rewordings.
        reworded = kind == "pause"
        translated = reworded or len(split_sentences(source, "en")) > 1
        translator = translators[language]
        translations = translator.translate(source, 1) if translated else [Translation(source, 1.0)]
        made = [(kind, words, chance.choice([previous, previous, words]), 0)]
        if reworded:
            meant, other = chance.sample([words, written.split(translations[0].text)], 2)
            if place := rewording(meant, other, chance):
                made.append((chance.choice(REWORDINGS), meant, place[1], place[0]))
        expectation = Expectation(Context(0, source), language, translations, None, translator.reader)
        for kind, meant, others, at in made:
            said, pauses = disfluent(meant, others, kind, language, chance, at)
            found = [each for each, _ in scored_candidates(said, pauses, expectation, DEFAULTS)]
            yield Case(kind, tuning, said, list(map(bare, meant)), found)
        previous = words


def fitted(examples: list[Case], start: Features) -> Features:
    """Maximise the probability of the choices that leave the fewest errors. Keeping every word scores 0."""
    tables = []
    for case in examples:
        errors = np.array([case.errors(each) for each in (None, *case.candidates)])
        right = errors == errors.min() if case.kind != "pause" else np.arange(len(errors)) == 0
        tables.append((matrix([{}, *(each.features for each in case.candidates)], list(start)), right))

    def log_loss(values: Vector) -> tuple[float, Vector]:
        loss, gradient = 0.0, np.zeros(len(values))
        for case, (features, right) in zip(examples, tables, strict=True):
            weight = PAUSE_WEIGHT if case.kind == "pause" else 1.0
            shares = softmax(features @ values) + 1e-300
            loss -= weight * np.log(shares[right].sum())
            gradient += weight * (shares - shares * right / shares[right].sum()) @ features
        return loss, gradient

    return minimised(log_loss, start, STIFFNESS)


def report(examples: list[Case], values: Features) -> None:
    counts, right, lost = Counter[str](), Counter[str](), 0
    for case in examples:
        scores = [DEFAULTS.drop_margin, *(weigh(each.features, values) for each in case.candidates)]
        choices = [None, *case.candidates]
        chosen = choices[int(np.argmax(scores))]
        counts[case.kind] += 1
        if case.kind == "pause":
            right[case.kind] += chosen is None
            lost += chosen.end - chosen.start if chosen else 0
        else:
            right[case.kind] += case.errors(chosen) == min(map(case.errors, choices))
    fluent = sum(len(case.words) for case in examples if case.kind == "pause")
    print(
        *(f"{kind} {right[kind]}/{counts[kind]}" for kind in counts),
        f"fluent words lost {lost}/{fluent}",
        sep=", ",
    )


def main(data: Path, folder: Path) -> None:
    kept = folder / "disfluencies.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(list(cases(data))))
    examples, shipped = pickle.loads(kept.read_bytes()), weights.shipped_file()
    values = fitted([case for case in examples if case.tuning], PRIOR)
    for name, own in (("Before", shipped.disfluencies), ("After", values)):
        print(name, "on the other documents:", end=" ")
        report([case for case in examples if not case.tuning], own)
    weights.save(replace(shipped, disfluencies=values), weights.SHIPPED)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
