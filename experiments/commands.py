"""Every command on a tiny input, a usual one, and one ten times as large (Linux).

    python experiments/commands.py [--models] [WORD...]

`--models` adds the commands that load one, and words choose commands by name.
The tiny input shows the start-up. The peer is the same interpreter doing nothing.
"""

import argparse
import contextlib
import itertools
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from synthetic import dictate, documents, sentences, translate_half

from dictate.audio.files import encode
from dictate.documents import tmx
from dictate.workbench import demo

SCALES = (0.02, 1, 10)
WORDS, UNITS, TERMS, LINES, SUBJECTS, CLIPS = 2000, 20_000, 500, 300, 10, 2  # the usual sizes
PAIR = "--from en --to fr"
PLAIN = [
    "--help",
    "models list",
    f"segments long.docx {PAIR}",
    "export long.docx",
    "report long.docx",
    "erase-audio long.docx",
    "memory import units.tmx",
    "memory list",
    f"memory export out.tmx {PAIR}",
    f"glossary add valve soupape {PAIR}",
    "memory forget soupape",
    f"glossary import terms.csv {PAIR}",
    f"glossary export out.csv {PAIR}",
    "check long.docx",
    f"pretranslate long.xlf --with memory -o filled.xlf {PAIR}",
    "lm build fr.txt -o fr.arpa",
    "report timings.csv --wer 4",
    "report timings.csv --wer 4 --html report.html",
    "score --hyp other.txt --ref fr.txt",
    f"study plan long.txt long.md --subjects 8 {PAIR}",
    f"campaign import --source en.txt --reference fr.txt --output other.txt {PAIR}",
    "campaign invite A B C",
    "campaign score",
    "campaign results",
    "campaign export tables",
]
WITH_MODELS = [
    f"pretranslate few.txt --with mt -o few.fr.txt {PAIR}",
    f"transcribe clips.tsv {PAIR}",
    f"simulate correction clips.tsv {PAIR}",
    f"simulate typing clips.tsv {PAIR}",
    "experiment variants.toml",
]


def write_inputs(folder: Path, scale: float) -> None:
    def some(language: str, usual: int) -> list[str]:
        return list(itertools.islice(sentences(language), max(round(usual * scale), 1)))

    def write(name: str, lines: list[str]) -> None:
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")

    translate_half([*documents(folder, round(WORDS * scale))][-1])
    tmx.write(folder / "units.tmx", zip(some("en", UNITS), some("fr", UNITS), strict=True), "en", "fr")
    terms = zip(some("en", TERMS), some("fr", TERMS), strict=True)
    write("terms.csv", ["en,fr", *(",".join(" ".join(text.split()[:2]) for text in term) for term in terms)])
    chance = random.Random(0)
    write("en.txt", some("en", LINES))
    write("fr.txt", french := some("fr", LINES))
    write("other.txt", [" ".join(w if chance.random() < 0.7 else "et" for w in x.split()) for x in french])
    rows = ["subject,mode,words,dictation_s,correction_s,typing_s,wer"]
    for n in range(max(round(SUBJECTS * scale), 1)):
        rows += [
            f"S{n},dictation,600,{1100 + n},600,,12",
            f"S{n},keyboard,600,,,{chance.randrange(1400, 1700)},",
        ]
    write("timings.csv", rows)
    sources, rows = demo.DOCUMENT.read_text("utf-8").replace(". ", ".\n").split("\n"), []
    sources = list(filter(None, sources))
    for n in range(max(round(CLIPS * scale), 1)):
        (folder / f"{n}.opus").write_bytes(encode(demo.clip(n % 5) * (1 - n / 100)))  # so that none is cached
        rows.append((str(n), f"{n}.opus", f"{sources[n % 5]} ({n})", some("fr", 1000)[n]))
    write("clips.tsv", ["id\taudio\tsource\treference", *map("\t".join, rows)])
    write("few.txt", [f"{row[2]}\n" for row in rows])
    write(
        "variants.toml", ['from = "en"', 'to = "fr"', 'manifest = "clips.tsv"', 'variants = ["none", "full"]']
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", action="store_true")
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()
    commands = [x for x in PLAIN + WITH_MODELS * args.models if not args.words or x.split()[0] in args.words]
    results: dict[str, list[dict[str, float]]] = {command: [] for command in commands}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            os.environ["DICTATE_HOME"] = str(Path(name, "home"))
            write_inputs(Path(name), scale)
            for command in commands:
                results[command].append(dictate(*shlex.split(command)))
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", ""], check=True)
    print(f"Python alone: {time.perf_counter() - began:.2f} s")
    print(f"{'Seconds (MB)':<44}{'tiny':>14}{'usual':>14}{'ten times':>14}")
    for command, runs in results.items():
        cells = (f"{run['seconds']:.2f} ({run['peak_mb']})" for run in runs)
        print(f"{command.removesuffix(PAIR)[:43]:<44}" + "".join(f"{cell:>14}" for cell in cells))


if __name__ == "__main__":
    main()
