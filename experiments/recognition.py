"""Word errors of dictate and of faster-whisper on the held-out recordings.

python experiments/recognition.py ../shared/data FOLDER [--sets NAME...] [--peers small large-v3-turbo]

FOLDER keeps the lattices, so empty it after changing the search, and holds what `hesitant.py` made.
The peers' transcripts are kept beside their models.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import lattices
import sets
from peer import Peer
from rapidfuzz.distance import Levenshtein

from dictate.evidence.context import Context
from dictate.speech.results import Recognition
from dictate.speech.service import ModelService
from dictate.study.fitting import wrong_words
from dictate.study.manifest import Row
from dictate.study.transcription import written_text
from dictate.study.wer import word_errors, words_of
from dictate.workbench.editing.doubts import threshold
from dictate.workbench.preferences import Preferences

FRENCH = ("stories-fr", "voices-fr", "course-fr", "fleurs-fr")
_WORD_COUNTS = ("swayed", "dropped", "wrong", "marked", "caught")
PEERS = ("small", "large-v3-turbo")
OURS = {"--model small": ModelService.recognise, "default": ModelService.transcribe}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="*", default=[], metavar="NAME")
    parser.add_argument("--peers", nargs="*", default=PEERS, choices=PEERS)
    parser.add_argument("--show", action="store_true", help="print each text that has an error")
    args = parser.parse_args()
    every = sets.held_out(args.data)
    every |= sets.spliced(args.folder, "held_out", every)
    peers, french = {size: Peer(size) for size in args.peers}, Counter[str]()
    for name in args.sets or every:
        clips, counts = every[name], Counter[str]()
        with lattices.service_for(clips, args.folder / "lattices") as service:
            for row in clips.rows:
                counts.update(measured(service, clips, row, peers, show=args.show))
        speakers = {row.speaker for row in clips.rows}
        report(f"{name}, {len(clips.rows)} clips, {len(speakers)} speakers", counts, args.peers)
        french.update(counts if name in FRENCH else {})
    if french:
        report("French, pooled", french, args.peers)


def measured(
    service: ModelService, clips: sets.Set, row: Row, peers: dict[str, Peer], *, show: bool
) -> Counter[str]:
    audio, context, language = sets.audio(row, clips.sound), Context(0, row.source), clips.target
    translations = service.translations(context, wait=True)
    expected = " ".join([row.source, *(each.text for each in translations)])
    errors = partial(word_errors, row.reference, language=language)
    counts, texts = Counter(words=errors("").words, tokens=errors("", strict=True).words), {}
    for size, peer in peers.items():
        transcripts = peer.transcripts(audio, language, lambda: translations[0].text)
        texts[f"{size} plain"], texts[f"{size} prompted"] = transcripts
    for (name, recognise), size in zip(OURS.items(), PEERS, strict=True):
        heard = recognise(service, audio, context)
        texts[name] = written_text([heard], row.source, translations, language, clips.source)
        own = doubts(heard, row.reference, language, settled=name == "default")
        if size in peers:
            own["swayed"] = swayed_words(
                row.reference, texts[f"{size} plain"], texts[name], expected, language
            )
        own["dropped"] = len(heard.verbatim.words) - len(heard.words)
        counts.update({f"{name} {kind}": count for kind, count in own.items()})
        if show and errors(texts[name]).total:
            dropped = [each.text for each in heard.dropped]
            print(f"{row.id}, {name}: {texts[name]}\n    {row.reference}\n    {dropped}")
    for system, text in texts.items():
        counts[system], counts[f"{system} strict"] = errors(text).total, errors(text, strict=True).total
    return counts


def doubts(heard: Recognition, reference: str, language: str, *, settled: bool) -> dict[str, int]:
    wrong = wrong_words([word.text for word in heard.words], reference, language)
    least = threshold(Preferences().doubt, settled=settled)
    marked = {at for at, word in enumerate(heard.words) if word.confidence < least}
    return {"wrong": len(wrong), "marked": len(marked), "caught": len(wrong & marked)}


def swayed_words(reference: str, unaided: str, ours: str, expected: str, language: str) -> int:
    """Count the words that the same Whisper has right unaided, and that became a word of the source or MT."""
    wanted, without, aided = (words_of(text, language) for text in (reference, unaided, ours))
    missed = {step.src_pos for step in Levenshtein.editops(wanted, without) if step.tag != "insert"}
    vocabulary = set(words_of(expected, language))
    replaced = [step for step in Levenshtein.editops(wanted, aided) if step.tag == "replace"]
    return len(
        [step for step in replaced if step.src_pos not in missed and aided[step.dest_pos] in vocabulary]
    )


def report(title: str, counts: Counter[str], sizes: Sequence[str]) -> None:
    print(f"\n{title}, {counts['words']} words: errors, WER and (with case and punctuation)")
    peers = {size: (f"{size} plain", f"{size} prompted") for size in sizes}
    for system in (*OURS, *itertools.chain(*peers.values())):
        strict = counts[f"{system} strict"] / counts["tokens"]
        notes = [f"  {system:24} {counts[system]:4} {counts[system] / counts['words']:6.1%} ({strict:.1%})"]
        if system in OURS:
            for size, both in peers.items():
                notes.append(f"{counts[system] / max(1, min(counts[each] for each in both)):.2f}x {size}")
            notes += [
                f"{kind} {counts[f'{system} {kind}']}"
                for kind in _WORD_COUNTS
                if f"{system} {kind}" in counts
            ]
        print(*notes, sep=", ", flush=True)


if __name__ == "__main__":
    main()
