"""The recordings that a benchmark runs on: which rows, and how they are degraded."""

import argparse
import zlib
from pathlib import Path

import numpy as np

from dictate.audio.files import read_audio
from dictate.audio.samples import RATE, Samples
from dictate.cli import options
from dictate.study.manifest import Row, read_manifest


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifest", type=Path)
    options.add_languages(parser, required=True)
    options.add_recognition(parser)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth row")
    parser.add_argument("--skip-docs", nargs="*", default=[], metavar="DOC", help="such as those tuned on")
    parser.add_argument("--sound", choices=("clean", "noise", "telephone"), default="clean")


def rows(args: argparse.Namespace) -> list[Row]:
    every = read_manifest(args.manifest, ["id", "audio", "source", "reference"])[:: args.every]
    return [row for row in every if row.doc not in args.skip_docs]


def audio(row: Row, sound: str = "clean") -> Samples:
    """Noise is pink, 10 dB below the clip. Telephone is 300 to 3400 Hz in 8-bit mu-law."""
    samples = read_audio(row.audio)
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    if sound == "noise":
        white = np.random.default_rng(zlib.crc32(row.id.encode())).normal(size=len(samples))
        pink = np.fft.irfft(np.fft.rfft(white) / np.sqrt(np.maximum(hertz, 50)), len(samples))
        samples = samples + pink * samples.std() / pink.std() * 10 ** (-10 / 20)
    elif sound == "telephone":
        band = np.fft.irfft(np.fft.rfft(samples) * ((hertz > 300) & (hertz < 3400)), len(samples))
        levels = np.round(127 * np.sign(band) * np.log1p(255 * np.abs(band)) / np.log(256)) / 127
        coded = np.sign(levels) * np.expm1(np.abs(levels) * np.log(256)) / 255
        samples = np.fft.irfft(np.fft.rfft(coded) * (hertz < 4000), len(samples))
    return samples.astype(np.float32)
