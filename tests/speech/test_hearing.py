"""The ways in which recognisers are known to fail, with the default models and synthetic speech."""

import json
import threading
from contextlib import closing
from pathlib import Path

import av
import numpy as np
import pytest
import soxr

from dictate.audio.files import read_audio
from dictate.audio.samples import RATE
from dictate.cli import main
from dictate.evidence.context import Context
from dictate.language.normalise import normalise
from dictate.resources.hints import Hints
from dictate.speech.protocol import LiveWords, Utterance
from dictate.speech.service import ModelService
from dictate.speech.setup import Setup
from dictate.speech.whisper.joint_decoder import JointDecoder
from dictate.study.manifest import read_manifest
from dictate.study.transcription import stream, written_text
from dictate.study.wer import word_errors

FIXTURES = Path(__file__).parents[2] / "audio_fixtures"
ROWS = {row.id: row for row in read_manifest(FIXTURES / "manifest.tsv", ["audio", "source", "reference"])}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DICTATE_HOME", str(tmp_path_factory.mktemp("hearing")))
        loaded = ModelService(Setup("en", "fr"), [])
        loaded.load()
    with closing(loaded):
        yield loaded


def clip(name):
    return read_audio(ROWS[name].audio)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def heard(service, audio, source, hints=None):
    context = Context(0, source, hints=hints or Hints())
    return written_text([service.recognise(audio, context)], source, service.translations(context), "fr")


@pytest.mark.parametrize(
    "name",
    [
        "cinquante",
        "negation",
        "synonym",
        "first-half",
        "expected",
        "elisions",
        "point",
        "command-inside",
        "cat",
    ],
)
def test_what_is_said_wins_over_what_is_expected(service, name):
    assert normalise(heard(service, clip(name), ROWS[name].source), "fr") == normalise(
        ROWS[name].reference, "fr"
    )


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("name", ["Kathryn Whitfield", "Leicester"]),
        ("other-name", ["Nicolas"]),
        ("decimal", ["3,6", "2022"]),
        ("elisions", ["puis-je", "d'avoir"]),
    ],
)
def test_names_numbers_and_elisions_are_written_for_delivery(service, name, parts):
    text = heard(service, clip(name), ROWS[name].source)
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize("name", ["next", "confirm"])
def test_the_source_does_not_turn_a_command_into_prose(service, name):
    text = heard(service, clip(name), "The following sentiments were validated in the face of it.")
    assert normalise(text, "fr") == normalise(ROWS[name].reference, "fr")


@pytest.mark.parametrize("kind", ["zeros", "room", "keys"])
def test_noise_is_no_text(service, kind):
    noise = np.random.default_rng(0).normal(size=3 * RATE).astype(np.float32)
    room = np.convolve(noise, np.ones(12) / 12, "same") * 0.05
    clicks = noise * np.exp(-(np.arange(3 * RATE) % 2900) / 90) * 0.6
    audio = {"zeros": silence(3), "room": room, "keys": room / 10 + clicks}[kind]
    assert heard(service, audio.astype(np.float32), ROWS["expected"].source) == ""


def test_a_long_pause_leaves_no_trace(service):
    audio = np.concatenate([clip("first-half"), silence(30), clip("second-half")])
    wanted = "Le comité s'est réuni lundi et a approuvé le nouveau budget."
    assert heard(service, audio, ROWS["first-half"].source) == wanted


def test_ninety_seconds_without_a_stop_are_heard_once_even_by_a_decoder_that_lags(service):
    names = [
        "negation",
        "synonym",
        "point",
        "elisions",
        "cat",
        "train",
        "thanks",
        "command-inside",
        "weather",
    ] * 5
    audio = np.concatenate([clip(name)[RATE // 5 : -RATE // 5] for name in names])
    assert len(audio) > 90 * RATE
    events = []
    with closing(service.open_stream(lambda: Context(0, ""), events.append)) as listener:
        for block in np.array_split(audio, 900):
            listener.feed(block)
        listener.flush()
        listener.wait()
    live = [event for event in events if isinstance(event, LiveWords)]
    text = " ".join(event.recognition.text for event in events if isinstance(event, Utterance))
    assert word_errors(" ".join(ROWS[name].reference for name in names), text, "fr").rate < 5
    assert len(live) < 60  # of the 300 that a decoder which kept up would give


def test_a_long_source_and_a_large_glossary_fit(service):
    source = "The house is very small. " + "It is. " * 200
    hints = Hints(terms=tuple(f"terme numéro {n}" for n in range(5000)))
    assert heard(service, clip("expected"), source, hints).startswith("La maison est très petite")


@pytest.mark.parametrize(
    ("suffix", "codec", "rate", "layout"),
    [
        ("wav", "pcm_s16le", 8000, "mono"),
        ("flac", "flac", 44100, "stereo"),
        ("mp3", "mp3", 44100, "stereo"),
        ("m4a", "aac", 48000, "mono"),
    ],
)
def test_every_format_is_heard_alike(service, tmp_path, suffix, codec, rate, layout):
    samples = np.tile(soxr.resample(clip("negation"), RATE, rate), (1 + (layout == "stereo"), 1))
    with av.open(tmp_path / f"clip.{suffix}", "w") as container:
        track = container.add_stream(codec, rate=rate, layout=layout)
        track.codec_context.bit_rate = 64_000  # at its default, PyAV 19.2 fails to finish this MP3
        frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        frame.sample_rate = rate
        container.mux([*track.encode(frame), *track.encode(None)])
    row = ROWS["negation"]
    assert heard(service, read_audio(tmp_path / f"clip.{suffix}"), row.source) == row.reference


def test_a_learnt_spelling_is_used(service):
    hints = Hints(corrections=(("Nicolas", "Nykolaz"),))
    assert heard(service, clip("other-name"), "He opened the door.", hints).startswith("Nykolaz ")


@pytest.mark.parametrize("hands_free", [False, True])
def test_a_stream_gives_the_recordings_words_with_their_times(service, hands_free):
    context = Context(0, ROWS["negation"].source)
    (recognition,) = stream(service, clip("negation"), context, hands_free=hands_free).recognitions
    assert recognition.text == ROWS["negation"].reference == recognition.candidates[0][0]
    starts = [word.start for word in recognition.words]
    assert starts == sorted(starts) and 1 < starts[-1] < len(clip("negation")) / RATE
    assert all(0.5 < word.confidence <= 1 for word in recognition.words)


def test_a_failure_is_reported_and_listening_goes_on(service, monkeypatch):
    results, search = [], service.engine.search
    broken = threading.Event()
    broken.set()
    monkeypatch.setattr(service.engine, "search", lambda *given: 1 / 0 if broken.is_set() else search(*given))
    with closing(service.open_stream(lambda: Context(0, ""), results.append)) as listener:
        for _ in range(2):
            listener.feed(clip("train"))
            listener.flush()
            listener.wait()
            broken.clear()
    failed, heard = (event for event in results if isinstance(event, Utterance))
    assert "ZeroDivisionError" in str(failed.error) and heard.recognition.text == ROWS["train"].reference


def test_transcribe_needs_no_reference_and_no_mt(tmp_path, capsys):
    (tmp_path / "clips.tsv").write_text(f"id\taudio\tsource\nt\t{ROWS['train'].audio}\tThe train.\n")
    command = [
        "transcribe",
        str(tmp_path / "clips.tsv"),
        "--from",
        "en",
        "--to",
        "fr",
        "--model",
        "tiny",
        "--json",
    ]
    assert main([*command, "--mt", str(tmp_path / "gone"), "--realtime"]) == 0
    out, err = capsys.readouterr()
    line = json.loads(out)
    assert line["id"] == "t" and line["text"].startswith("Le tra") and line["wait_s"] >= 0
    assert "Unaided" in err


def test_transcribe_points_a_recording_to_draft(capsys):
    assert main(["transcribe", str(ROWS["train"].audio), "--from", "en", "--to", "fr"]) == 1
    assert "dictate draft" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("audio", "options", "message"),
    [
        ("clips.tsv", [], "Cannot read the recording"),
        ("gone.wav", [], "line 2"),
        ("clips.tsv", ["--variant", "x"], "no variant"),
        ("clips.tsv", ["--to", "qq"], "qq"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, capsys, audio, options, message):
    (tmp_path / "clips.tsv").write_text(f"id\taudio\tsource\nt\t{audio}\tThe train.\n")
    assert main(["transcribe", str(tmp_path / "clips.tsv"), "--from", "en", "--to", "fr", *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DICTATE_HOME", str(tmp_path_factory.mktemp("tiny")))
        loaded = ModelService(Setup("en", "fr", model="tiny", mt="google-t5/t5-small"), [])
        loaded.load(live=False)
    with closing(loaded):
        yield loaded


@pytest.mark.parametrize(
    "offset", [224, 250, 256]
)  # at these, the decoder finds a repeat as likely as the end
def test_a_sentence_is_written_once_wherever_the_frames_fall(tiny, offset):
    audio = np.concatenate([np.zeros(RATE + offset, np.float32), clip("train"), silence(2)])
    assert tiny.recognise(audio, Context(0, "The train leaves tomorrow morning.")).text.count("demain") == 1


def test_the_speech_after_a_loop_is_not_lost(tiny, monkeypatch):
    honest, stuck_at = JointDecoder.joint_scores, []

    def looping(decoder, nodes):
        """Prefer the first word, for as long as the text is nothing else."""
        scores, node, root = honest(decoder, nodes), nodes[0], decoder.scorers[0].root
        stuck_at.append(int(scores.argmax()))
        while node is not root and node.token == stuck_at[0]:
            node = node.parent
        if node is root:
            scores[stuck_at[0]] = scores.max() + 1
        return scores

    monkeypatch.setattr(JointDecoder, "joint_scores", looping)
    (lattice,) = tiny.search(clip("cat"), Context(0, ""), settled=False).lattices
    assert "jardin" in lattice.words[-1].text


@pytest.mark.parametrize(
    ("name", "source", "word"),
    [
        ("cat", "", "jardin"),
        pytest.param(
            "train",
            "The train leaves tomorrow morning.",
            "demain",
            marks=pytest.mark.xfail(strict=True, reason="the tiny model writes it once"),
        ),
    ],
)
def test_a_sentence_said_twice_is_written_twice(tiny, name, source, word):
    assert tiny.recognise(np.tile(clip(name), 2), Context(0, source)).text.count(word) == 2
