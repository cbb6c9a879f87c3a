"""Large documents and memories: `python experiments/large_files.py [UNITS]` prints one JSON object.

The texts are drawn from wordfreq's English and French frequencies, so common words are as common as in
real memories. The peers are a bare parse of the same TMX, and a scan of all sources with RapidFuzz.
"""

import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import wordfreq
from rapidfuzz import fuzz, process

from dictate.documents import tmx, xmlfile
from dictate.evidence.glossary import Term
from dictate.evidence.resources import Resources

DOCUMENT_WORDS = 100_000
LOOKUPS = 200
TERMS = 5000
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def sentences(language: str) -> Iterator[str]:
    frequencies = dict(itertools.islice(wordfreq.get_frequency_dict(language).items(), 60_000))
    words = [word for word in frequencies if word.isalpha()]
    weights = list(itertools.accumulate(frequencies[word] for word in words))
    chance = random.Random(language)
    while True:
        size = 3 + int(chance.gammavariate(3, 4.5))  # 16 words on average
        yield " ".join(chance.choices(words, cum_weights=weights, k=size)).capitalize() + "."


def dictate(*arguments: object) -> dict[str, float]:
    """The time and peak memory of a command, start-up included. Needs Linux."""
    started = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "dictate", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    peak = 0
    while child.poll() is None:  # `wait4` would count this process's own memory, from before `exec`
        status = Path(f"/proc/{child.pid}/status").read_text()
        peak = max(peak, int(status.partition("VmHWM:")[2].partition("kB")[0] or 0))
        time.sleep(0.02)
    if child.returncode:
        raise SystemExit(child.returncode)
    return {"seconds": round(time.perf_counter() - started, 2), "peak_mb": peak // 1024}


def documents(folder: Path) -> Iterator[Path]:
    """The same text in each format, with a bold word in every sentence where the format has bold."""
    texts = [text.split(" ", 2) for text in itertools.islice(sentences("en"), DOCUMENT_WORDS // 16)]

    def each(sentence: str, paragraph: str = "{}") -> str:
        done = [sentence.format(*words, n=number) for number, words in enumerate(texts, 1)]
        return "".join(paragraph.format("".join(done[at : at + 4])) for at in range(0, len(done), 4))

    unit = '<trans-unit id="{n}"><source>{} <g id="1">{}</g> {}</source></trans-unit>'
    contents = {
        "txt": each("{} {} {} ", "{}\n\n"),
        "md": each("{} **{}** {} ", "{}\n\n"),
        "srt": each("{n}\n00:00:01,000 --> 00:00:02,000\n{} <b>{}</b> {}\n\n"),
        "po": each('msgctxt "{n}"\nmsgid "{} {} {}"\nmsgstr ""\n\n'),
        "xlf": f'<xliff version="1.2"><file><body>{each(unit)}</body></file></xliff>',
    }
    for suffix, content in contents.items():
        (folder / f"long.{suffix}").write_text(content, "utf-8")
        yield folder / f"long.{suffix}"
    runs = "<r><t>{} </t></r><r><rPr><b/></rPr><t>{}</t></r><r><t> {} </t></r>"
    with zipfile.ZipFile(folder / "long.docx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        body = each(runs, "<p>{}</p>")
        archive.writestr("word/document.xml", f'<document xmlns="{WORD}"><body>{body}</body></document>')
    yield folder / "long.docx"


def latency(work: Callable[[str], object], queries: list[str]) -> dict[str, float]:
    spent = []
    for query in queries:
        started = time.perf_counter()
        work(query)
        spent.append((time.perf_counter() - started) * 1000)
    return {
        "median_ms": round(statistics.median(spent), 1),
        "p95_ms": round(statistics.quantiles(spent, n=20)[-1], 1),
    }


def memory(folder: Path, units: int) -> dict[str, object]:
    path = folder / "large.tmx"
    sources = list(itertools.islice(sentences("en"), units))
    tmx.write(path, zip(sources, sentences("fr"), strict=False), "en", "fr")
    results: dict[str, object] = {
        "units": units,
        "import": dictate("memory", "import", path, "--memory", "large"),
    }
    started = time.perf_counter()
    sum(1 for _ in xmlfile.stream(path, "TMX", ("tu",)))
    results["bare_parse_seconds"] = round(time.perf_counter() - started, 2)

    chance = random.Random(0)
    originals = {}
    for source in chance.sample(sources, LOOKUPS):
        words = source.split()
        for at in chance.sample(range(len(words)), len(words) // 4):  # as many changes as 75% allows
            words[at] = chance.choice(chance.choice(sources).split())
        originals[" ".join(words)] = source
    queries = list(originals)
    resources = Resources.open("en", "fr", path, "large")
    resources.glossary.add(Term(word, word) for word in wordfreq.top_n_list("en", TERMS + 500)[500:])
    results |= {
        "fuzzy": latency(resources.matches, queries),
        "fuzzy_recall": statistics.mean(
            originals[q] in [m.source for m in resources.matches(q)] for q in queries
        ),
        "scan": latency(
            lambda q: process.extractOne(q, sources, scorer=fuzz.ratio, score_cutoff=75), queries[:20]
        ),
        "hints": latency(resources.hints, queries),
        "terms": latency(resources.terms, queries),
        "concordance": latency(resources.concordance, [" ".join(query.split()[1:3]) for query in queries]),
        "confirm": latency(lambda query: resources.confirm(query, query, query), queries[:50]),
    }
    resources.close()
    return results


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["DICTATE_HOME"] = name
        results = {path.suffix[1:]: dictate("segments", path, "--json") for path in documents(Path(name))}
        print(json.dumps(results | memory(Path(name), int(sys.argv[1]) if sys.argv[1:] else 500_000)))


if __name__ == "__main__":
    main()
