"""Time the language rules and the domain model's estimation, on text made here from a word list."""

import io
import random
import time

import wordfreq

from dictate.language.commands import parse_command
from dictate.language.sentences import split_sentences
from dictate.language.sound import sounds
from dictate.language.tokens import tokenize
from dictate.language.writing import Place, write
from lm.kneser_ney import write_arpa

SENTENCES, LENGTH, TRIALS = 100_000, 20, 100


def timed(name, work, times=1):
    began = time.process_time()
    work()
    print(f"{(time.process_time() - began) / times * 1000:10.1f} ms  {name}", flush=True)


def main():
    frequencies = dict(list(wordfreq.get_frequency_dict("fr").items())[:100_000])
    words = random.Random(0).choices(list(frequencies), list(frequencies.values()), k=SENTENCES * LENGTH)
    lines = [" ".join(words[at : at + LENGTH]).capitalize() + "." for at in range(0, len(words), LENGTH)]
    sample, known = lines[:TRIALS], lines[:8]
    timed("keys of 100,000 words", lambda: sounds(frequencies, "fr"))
    timed("splitting 100,000 words into sentences", lambda: split_sentences(" ".join(lines[:5000]), "fr"))
    timed("a trigram model of 2,000,000 words", lambda: write_arpa(map(tokenize, lines), io.StringIO()))
    timed(
        "writing an utterance",
        lambda: [write(line.split(), "fr", Place(lines[0], "", line, known)) for line in sample],
        TRIALS,
    )
    timed("telling dictation from a command", lambda: [parse_command(line, "fr") for line in sample], TRIALS)
    timed(
        "finding a command's named words",
        lambda: [parse_command(f"Remplacer {line[:12]} par noir", "fr", line) for line in sample],
        TRIALS,
    )


if __name__ == "__main__":
    main()
