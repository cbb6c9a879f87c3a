"""Say English and German commands in synthetic voices, and see whether the workbench does what they ask.

    python experiments/spoken_commands.py [--model small] [VOICE...]

Each is said on a translation that is already there, with a scripted MT list in place of a model. So are
short words that resemble commands, which must be written. The voices need Debian's espeak-ng, and from its
contrib and non-free parts libttspico-utils, mbrola, mbrola-de6 and mbrola-de7.
"""

import argparse
import itertools
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from dictate.audio.files import read_audio
from dictate.errors import InputError
from dictate.language.commands import parse_command
from dictate.speech.protocol import Utterance
from dictate.speech.service import ModelService
from dictate.speech.setup import Setup
from dictate.workbench.opening import scratch_job
from dictate.workbench.preferences import Preferences
from dictate.workbench.voice.command_redecoding import reconsidered
from dictate.workbench.voice.voice import Voice

SOURCES = ["La ⟦1⟧petite maison⟦/1⟧ coûte 250 euros.", "Elle est grande.", "Elle est vide."]
DRAFTS = {"en": "The small white house costs", "de": "Das kleine weiße Haus kostet"}
# What is said, and then the translation, or the number of the segment that is reached.
CASES: dict[str, list[tuple[str, str | int]]] = {
    "en": [
        ("Next segment.", 2),
        ("Go to segment three.", 3),
        ("Confirm segment.", 2),
        ("Delete white.", "The small house costs"),
        ("Delete from small to white.", "The house costs"),
        ("Replace white with green.", "The small green house costs"),
        ("Tags around house.", "The small white ⟦1⟧house⟦/1⟧ costs"),
        ("Insert the number.", "The small white house costs 250"),
        ("Undo that.", ""),
    ],
    "de": [
        ("Nächstes Segment.", 2),
        ("Gehe zu Segment drei.", 3),
        ("Segment bestätigen.", 2),
        ("Lösche weiße.", "Das kleine Haus kostet"),
        ("Lösche von kleine bis weiße.", "Das Haus kostet"),
        ("Ersetze weiße durch grüne.", "Das kleine grüne Haus kostet"),
        ("Marken um Haus.", "Das kleine weiße ⟦1⟧Haus⟦/1⟧ kostet"),
        ("Zahl einfügen.", "Das kleine weiße Haus kostet 250"),
        ("Rückgängig machen.", ""),
    ],
}
DECOYS = {
    "en": ["Next September.", "Under that.", "Dealing with.", "To the second tree.", "In certain numbers."],
    "de": ["Nächstes Semester.", "Zahlen bitte.", "Eine Marke im Haus.", "Rückgänge machen.", "Zur Miete."],
}
VOICES = {  # each with its language, and the command that takes a file and some words
    "pico-en": ("en", "pico2wave -l en-US -w"),
    "espeak-en": ("en", "espeak-ng -v en -s 140 -w"),
    "pico-de": ("de", "pico2wave -l de-DE -w"),
    "mbrola-de6": ("de", "espeak-ng -v mb-de6 -s 140 -w"),
    "mbrola-de7": ("de", "espeak-ng -v mb-de7 -s 140 -w"),
    "espeak-de": ("de", "espeak-ng -v de -s 140 -w"),
}


def outcome(service: ModelService, language: str, clip: Path) -> tuple[str, str, int]:
    """Return what was heard, the translation afterwards, and the number of the segment that is reached."""
    preferences = Preferences(completions=0, proofread=False)
    bench = scratch_job(SOURCES, "fr", language, service, preferences=preferences)
    bench.editor.type(DRAFTS[language])
    bench.settle()
    audio, context = read_audio(clip), bench.aids.context()
    said = Utterance(context, audio, service.recognise(audio, context))
    said = reconsidered(said, language, DRAFTS[language], service.recognise)
    with suppress(InputError):
        Voice(bench).hear(said)
    return said.recognition.text, bench.job.segments[0].target, bench.editor.index + 1


def try_voice(service: ModelService, voice: str, clip: Path) -> None:
    (language, command), obeyed, kept = VOICES[voice], 0, 0
    for words, wanted in CASES[language]:
        subprocess.run([*command.split(), clip, words], check=True)
        heard, target, segment = outcome(service, language, clip)
        if wanted in (target, segment):
            obeyed += 1
        else:
            print(f"  “{words}” was heard as “{heard}”", flush=True)
    for words in DECOYS[language]:
        subprocess.run([*command.split(), clip, words], check=True)
        heard, _, _ = outcome(service, language, clip)
        if parse_command(heard, language, DRAFTS[language]):
            print(f"  “{words}” became the command “{heard}”", flush=True)
        else:
            kept += 1
    print(f"{voice}: {obeyed} of {len(CASES[language])} obeyed, {kept} of {len(DECOYS[language])} written")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="*", default=list(VOICES), help=", ".join(VOICES))
    parser.add_argument("--model", default="small")
    args = parser.parse_args()
    for language, voices in itertools.groupby(args.voices, lambda voice: VOICES[voice][0]):
        with tempfile.TemporaryDirectory() as folder:
            nbest = Path(folder, "nbest")
            lines = (
                f"{n} ||| {DRAFTS[language]} 250 Euro. ||| LM0= -1 ||| -1\n" for n in range(len(SOURCES))
            )
            nbest.write_text("".join(lines), "utf-8")
            setup = Setup("fr", language, model=args.model, nbest=str(nbest))
            with closing(ModelService(setup, SOURCES)) as service:
                service.load(live=False)
                for voice in voices:
                    try_voice(service, voice, Path(folder, "clip.wav"))


if __name__ == "__main__":
    main()
