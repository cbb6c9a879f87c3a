"""`dictate draft`: with scripted models for its rules, and once with real ones."""

import json
import wave
from pathlib import Path

import numpy as np
import pytest

import dictate
from dictate.audio.activity import FRAME, voiced_frames
from dictate.audio.files import is_recording, read_audio
from dictate.audio.samples import RATE
from dictate.cli import main
from dictate.speech import service
from dictate.speech.following.follower import Follower
from dictate.speech.results import Recognition
from dictate.study.manifest import read_manifest
from dictate.workbench.clock import Activity, Clock
from dictate.workbench.drafting import drafter
from dictate.workbench.jobfile import JobFile
from tests.following.test_follower import FRENCH, MAYOR, PAIRS, REMARK
from tests.tui.test_terminal import clip
from tests.workbench.fakes import Script, keys, open_bench, said

DEMO = Path(dictate.__file__).parent / "demo"
SECONDS = 4  # from one scripted phrase to the next


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


class Studio:
    """Makes recordings in which a constant level stands for a phrase, and is the models that hear them."""

    def __init__(self, folder, capsys):
        self.document, self._capsys = folder / "text.txt", capsys
        self.document.write_text("\n\n".join(source for source, _ in PAIRS), encoding="utf-8")
        self.phrases, self.settled, self.fail_at = [], [], None

    def record(self, *phrases):
        path = self.document.with_name(f"{len(self.phrases)}.wav")
        levels = np.arange(len(self.phrases), len(self.phrases) + len(phrases)) + 1
        self.phrases += phrases
        write_wav(path, np.repeat(levels / 100, SECONDS * RATE))
        return path

    def chunks(self, path, first, expected_s):
        audio = read_audio(path)
        for start in range(0, len(audio), SECONDS * RATE):
            if start >= first:
                yield drafter.Chunk(start, audio[start : start + 3 * RATE], np.ones(93, np.bool_))

    def models(self, setup, sources, batch):
        studio, follower = self, Follower(sources, ("en", "fr"), FRENCH.__getitem__)

        class Models(Script):
            def load(self, **options):
                pass

            def sketch(self, audio, context):
                phrase = studio.phrases[round(audio[0] * 100) - 1]
                if phrase == studio.fail_at:
                    raise KeyboardInterrupt
                return said(phrase).recognition

            def settle(self, bursts, context):
                studio.settled.append(context.source)
                return Recognition(tuple(word for burst in bursts for word in burst.recognition.words))

            def locate(self, segments, phrases, bookmark):
                return follower.locate(phrases, bookmark)

        return Models(dict(PAIRS))

    def draft(self, *recordings, status=0):
        """Returns the targets that are not empty, by position, and standard error."""
        command = ["draft", self.document, *recordings, "--from", "en", "--to", "fr", "--json"]
        assert main(list(map(str, command))) == status
        out, err = self._capsys.readouterr()
        self.lines = [json.loads(line) for line in out.splitlines()]
        return {
            at: line["target"].replace("’", "'") for at, line in enumerate(self.lines) if line["target"]
        }, err


@pytest.fixture
def studio(tmp_path, capsys, monkeypatch):
    studio = Studio(tmp_path, capsys)
    monkeypatch.setattr(service, "ModelService", studio.models)
    monkeypatch.setattr(drafter, "TwoHearings", lambda models: models)
    monkeypatch.setattr(drafter, "chunks", studio.chunks)
    return studio


def test_drafts_fill_their_segments_and_the_rest_stay_empty(studio, capsys):
    recording = studio.record(FRENCH[0], FRENCH[2], REMARK, FRENCH[3], FRENCH[MAYOR].replace("port", "port*"))
    targets, err = studio.draft(recording)
    assert targets == {at: FRENCH[at] for at in (0, 2, 3, MAYOR)}
    assert f"0.wav 0:00:08-0:00:11 (fits no segment): {REMARK}" in err
    assert studio.settled[2] == ""  # the remark was heard unaided

    main(["segments", str(studio.document), "--json"])
    plain = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert studio.lines[1] == plain[1]
    assert studio.lines[0] == plain[0] | {"target": FRENCH[0], "status": "draft"}
    assert len(studio.lines) == len(plain)

    job = JobFile(studio.document)
    seconds = Clock(job.events()).total().seconds
    assert seconds[Activity.DICTATION] == pytest.approx(5 * SECONDS, abs=0.01) == sum(seconds.values())
    bench = open_bench(studio.document)
    assert bench.editor.index == 0
    bench.go(MAYOR)
    (doubt,) = bench.corrector.doubts
    assert bench.editor.segment.target[doubt.start : doubt.end] == "port"
    assert len(bench.job.audio(doubt.utterance)) >= 3 * RATE
    assert bench.library.resources.exact(PAIRS[0][0]) is None
    bench.close()


def test_the_last_version_stays_and_the_others_are_alternatives(studio):
    versions = [
        FRENCH[0],
        "Le gardien allume sa lampe tous les soirs.",
        "Chaque soir, le gardien allume la lampe.",
    ]
    assert studio.draft(studio.record(*versions, FRENCH[1]))[0] == {0: versions[2], 1: FRENCH[1]}
    bench = open_bench(studio.document)
    assert {option.text for option in bench.corrector.options_at(0)} == set(versions[:2])
    assert bench.job.clock.total().seconds[Activity.CORRECTION] == 0
    bench.close()


def test_a_sentence_that_a_remark_interrupts_is_put_together(studio):
    targets, err = studio.draft(
        studio.record("Le gardien allume", REMARK, "la lampe chaque soir.", FRENCH[1])
    )
    assert targets == {0: FRENCH[0], 1: FRENCH[1]}
    assert REMARK in err


def test_a_habitual_command_is_listed_and_not_written(studio):
    targets, err = studio.draft(studio.record(FRENCH[0], "Segment suivant.", FRENCH[1]))
    assert targets == dict(enumerate(FRENCH[:2]))
    assert "(a voice command, not obeyed): Segment suivant." in err


def test_the_translators_own_work_is_left_alone(studio):
    bench = open_bench(studio.document)
    keys(bench, "Confirmé.")
    bench.confirm()
    keys(bench, "Tapé.")
    bench.close()
    targets, err = studio.draft(studio.record(*FRENCH[:3]))
    assert targets == {0: "Confirmé.", 1: "Tapé.", 2: FRENCH[2]}
    assert studio.lines[0]["status"] == "confirmed"
    assert f"(segment 1 is confirmed): {FRENCH[0]}" in err
    assert f"(segment 2 has been edited by hand): {FRENCH[1]}" in err


def test_an_interrupted_run_resumes_and_a_finished_one_does_nothing(studio):
    recording = studio.record(FRENCH[0], REMARK, *FRENCH[1:6])
    studio.fail_at = FRENCH[5]
    assert "The same command goes on" in studio.draft(recording, status=130)[1]
    assert [bool(segment.target) for segment in JobFile(studio.document).segments()[:6]] == [True] * 3 + [
        False
    ] * 3
    studio.fail_at = None
    for _ in range(2):
        targets, err = studio.draft(recording)
        assert targets == dict(enumerate(FRENCH[:6]))
        assert err.count(REMARK) == 1
        assert len(studio.settled) == 7
    seconds = Clock(JobFile(studio.document).events()).total().seconds
    assert seconds[Activity.DICTATION] == pytest.approx(7 * SECONDS, abs=0.01)


def test_a_later_recording_goes_on_from_the_one_before(studio):
    targets, _ = studio.draft(
        studio.record(FRENCH[MAYOR]), studio.record("Il promet pain et sel à ces gens.")
    )
    assert targets == {MAYOR: FRENCH[MAYOR], MAYOR + 1: "Il promet pain et sel à ces gens."}


def test_a_bad_recording_is_refused_before_any_work(studio):
    assert not is_recording(studio.document)
    _, err = studio.draft(studio.record(FRENCH[0]), studio.document, status=1)
    assert "Cannot read the recording" in err
    assert not Path(f"{studio.document}.dictate").exists()


def test_a_recording_in_the_documents_place_is_named_as_one(studio, capsys):
    assert main(["draft", str(studio.record(FRENCH[0])), str(studio.document)]) == 1
    assert "Name the document first" in capsys.readouterr().err


@pytest.mark.parametrize("expected_s, count", [(2, 2), (30, 1)])
def test_a_short_pause_ends_a_chunk_only_where_the_segment_should_end(tmp_path, expected_s, count):
    speech = clip("cat")
    first, last = np.flatnonzero(voiced_frames(speech))[[0, -1]] * FRAME
    write_wav(tmp_path / "talk.wav", np.tile(np.pad(speech[first:last], int(0.35 * RATE)), 2))
    assert len(list(drafter.chunks(tmp_path / "talk.wav", 0, lambda: expected_s))) == count


def test_real_models_follow_a_skip_and_two_sentences_in_one_breath(tmp_path, capsys):
    rows = read_manifest(DEMO / "manifest.tsv", ["audio", "source"])
    clips = [
        np.trim_zeros(np.where(abs(clip) > 1e-3, clip, 0)) for clip in (read_audio(row.audio) for row in rows)
    ]
    write_wav(
        tmp_path / "talk.wav",
        np.concatenate([clips[1], np.zeros(RATE // 8), clips[2], np.zeros(RATE), clips[4]]),
    )
    (tmp_path / "text.txt").write_bytes((DEMO / "demo.txt").read_bytes())
    models = ["--model", "base", "--mt", "google-t5/t5-small", "--from", "en", "--to", "fr", "--json"]
    assert main(["draft", str(tmp_path / "text.txt"), str(tmp_path / "talk.wav"), *models]) == 0
    targets = [json.loads(line)["target"] for line in capsys.readouterr().out.splitlines()]
    assert targets[0] == targets[3] == ""
    assert targets[1].startswith("Chaque soir") and targets[1].endswith("lanterne.")
    assert "filles" in targets[2].split()[:2]
    assert "pain" in targets[4]
