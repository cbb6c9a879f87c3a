"""`dictate anywhere`, with scripted models and a desktop whose windows are strings."""

import json
import queue
import urllib.error
import urllib.parse
import urllib.request
from collections import defaultdict

import pytest

from dictate.cli import main
from dictate.desktop.interface import BACKSPACE
from dictate.documents import model
from dictate.resources.resources import Resources
from dictate.speech.following.follower import Follower
from dictate.speech.results import Recognition
from dictate.workbench.anywhere import sitting as sitting_module
from dictate.workbench.anywhere.opuscat import EngineServer
from dictate.workbench.anywhere.output import INTERRUPTED, MOVED
from dictate.workbench.anywhere.rows import open_sitting
from dictate.workbench.anywhere.sitting import Hotkeys, Sitting
from dictate.workbench.anywhere.sources import Sources, WatchedFile
from dictate.workbench.clock import Activity
from dictate.workbench.events import Kind
from dictate.workbench.jobfile import JobFile, JobInfo
from dictate.workbench.preferences import Preferences
from dictate.workbench.voice.rehearing import RETRY
from tests.following.test_follower import FRENCH, MAYOR, PAIRS, REMARK
from tests.workbench.fakes import Script, assert_log_rebuilds, said


class FakeDesktop:
    def __init__(self):
        self.windows, self.window, self.selection, self.captured = defaultdict(str), "tool", "", ()

    def watch(self, observer):
        self.observer = observer

    def capture(self, keys):
        self.captured = keys

    def focus(self):
        return self.window

    def modifier_is_down(self):
        return False

    def press(self, character):
        text = self.windows[self.window]
        self.windows[self.window] = text[:-1] if character == BACKSPACE else text + character

    def selected_text(self):
        return self.selection


class Microphone:
    active, level = False, 0.0

    def __init__(self, speech_input):
        pass

    def start(self):
        self.active = True

    def stop(self):
        self.active = False


class Models(Script):
    sources = None
    settled = None  # what the large model hears, once a test lets it answer

    def load_second_pass(self):
        return True

    def settle(self, bursts, context):
        self.settled_with = context.source
        return said(self.settled).recognition if self.settled else None

    def recognise(self, audio, context):
        """Hear the words that the audio is as long as: the last utterance's, or else the source's MT."""
        self.recognised.append(context.source)
        whole = len(audio) == 4000 * len(self.last.words)
        return self.last if whole else super().recognise(audio, context)

    def join(self, bursts, context):
        words = [word for burst in bursts for word in burst.recognition.words]
        return Recognition(tuple(words), pauses=(len(bursts[0].recognition.words),))

    def locate(self, segments, phrases, bookmark):
        sources = [segment.source for segment in segments]
        if sources != self.sources:
            self.sources, self.follower = (
                sources,
                Follower(sources, ("en", "fr"), lambda at: self.expected[sources[at]]),
            )
        return self.follower.locate(phrases, bookmark)


class Desk:
    """The front end, and the user."""

    def __init__(self, folder, pairs, watched=None):
        segments = [model.Segment(str(at), source) for at, (source, _) in enumerate(pairs)]
        self.path, self.desktop, self.models = folder / "sitting.dictate", FakeDesktop(), Models(dict(PAIRS))
        self.job = open_sitting(self.path, JobInfo("sitting", "en", "fr"), segments)
        sources, resources = (
            Sources(segments, watched),
            lambda: Resources.throwaway("en", "fr", learning=False),
        )
        self.sitting = Sitting(
            self.job, resources, self.models, Preferences(), self.desktop, sources, Hotkeys(), Microphone
        )
        self._calls, self.closed = queue.SimpleQueue(), False
        self.sitting.attach(self._calls.put, lambda: None)
        self.sitting.start()
        self.settle()

    @property
    def text(self):
        return self.desktop.windows["tool"].replace("’", "'")

    @property
    def expected(self):
        return self.sitting.models.expected.source

    def settle(self):
        """Run until no lane has work left, and no intent is waiting."""
        busy = True
        while busy:
            for name, lane in list(self.sitting.bench.aids.tasks._lanes.items()):
                if name != "typing" or self.sitting._typist.hands_off.is_set():
                    lane.submit(int).result(120)
            busy = not self._calls.empty()
            while not self._calls.empty():
                self._calls.get()()

    def say(self, text, *alternatives, meanwhile=lambda: None):
        self.models.last = said(text, *alternatives).recognition
        end = self.models.begin()
        meanwhile()
        end(text, *alternatives)
        self.settle()
        return self.text

    def second_pass(self, text):
        self.models.settled = text
        self.job.now = lambda now=self.job.now: now() + RETRY
        self.sitting.poll()
        self.settle()
        self.models.settled = None
        return self.text

    def tap(self, key):
        for down in (True, False):
            self.sitting.hotkey(key, down=down)
        self.settle()

    def touch(self, by_key=True):
        self.sitting.touched(by_key=by_key)
        self.settle()

    def close(self):
        if not self.closed:
            self.closed = True
            self.sitting.close()
            assert_log_rebuilds(self.job)


@pytest.fixture
def open_desk(tmp_path):
    desks = []

    def open_desk(pairs=PAIRS, **options):
        desks.append(Desk(tmp_path, pairs, **options))
        return desks[-1]

    yield open_desk
    for desk in desks:
        desk.close()


def test_a_document_is_followed_and_the_sitting_is_a_job(open_desk, capsys):
    desk = open_desk()
    assert desk.expected == PAIRS[0][0]
    spoken = [FRENCH[0], FRENCH[MAYOR], REMARK, FRENCH[MAYOR + 1]]
    for text in spoken:
        desk.say(text)
    assert desk.text == " ".join(spoken)
    assert desk.models.recognised == [
        PAIRS[MAYOR][0],
        "",
    ]  # heard again: with the right source, and with none
    desk.close()
    sources = [PAIRS[0][0], PAIRS[MAYOR][0], "", PAIRS[MAYOR + 1][0]]
    assert [row.source for row in JobFile(desk.path).segments()] == sources
    assert desk.job.clock.total().words == len(" ".join(sources).split())
    assert main(["report", str(desk.path)]) == 0
    assert "TWPM" in capsys.readouterr().out


def test_a_pause_leaves_no_full_stop_and_one_breath_may_hold_two_segments(open_desk):
    desk = open_desk()
    desk.say("Le gardien allume.")
    assert desk.expected == PAIRS[0][0]
    assert desk.say("La lampe chaque soir.") == FRENCH[0]
    assert desk.say(f"{FRENCH[1]} {FRENCH[2]}") == " ".join(FRENCH[:3])
    assert [row.source for row in desk.job.segments] == [source for source, _ in PAIRS[:3]]


def test_text_waits_if_the_focus_has_moved(open_desk):
    desk = open_desk()
    desk.say(FRENCH[0], meanwhile=lambda: setattr(desk.desktop, "window", "chat"))
    assert not any(desk.desktop.windows.values())
    assert desk.sitting.output.waiting == FRENCH[0]
    desk.desktop.window = "tool"
    desk.say("Efface ça.")
    assert desk.sitting.session.notice == MOVED
    desk.tap("f10")
    assert (desk.text, desk.sitting.output.waiting) == (FRENCH[0], "")


def test_scratching_takes_back_only_what_was_just_typed(open_desk):
    desk = open_desk()
    desk.desktop.windows["tool"] = "1. "
    desk.say(FRENCH[0])
    desk.say(FRENCH[1])
    assert desk.say("Efface ça.") == f"1. {FRENCH[0]} "
    assert desk.expected == PAIRS[1][0]
    assert desk.say("Efface ça.") == f"1. {FRENCH[0]} "
    assert desk.say(FRENCH[1]) == f"1. {FRENCH[0]} {FRENCH[1]}"


@pytest.mark.parametrize("disturbance", ["key", "click", "window"])
@pytest.mark.parametrize("command", ["Efface ça.", "Remplacer lampe par lanterne.", "Annuler l'action."])
def test_corrections_refuse_once_the_cursor_may_have_moved(open_desk, disturbance, command):
    desk = open_desk(PAIRS[:2])
    desk.say(FRENCH[0])
    if disturbance == "window":
        desk.desktop.window = "chat"
    else:
        desk.touch(by_key=disturbance == "key")
    assert desk.say(command) == FRENCH[0] == desk.job.segments[0].target
    assert (desk.sitting.session.notice, desk.desktop.windows["chat"]) == (MOVED, "")


MISHEARD = "Le gardien allume la rampe chaque soir."


def test_the_second_pass_retypes_the_last_dictation_which_can_still_be_scratched(open_desk):
    desk = open_desk()
    desk.desktop.windows["tool"] = "1. "
    desk.say(MISHEARD)
    assert desk.second_pass(FRENCH[0]) == f"1. {FRENCH[0]}"
    assert desk.sitting.second_hearings == []
    assert desk.say("Efface ça.") == "1. "


@pytest.mark.parametrize("disturbance", ["key", "window", "next row"])
def test_a_second_pass_that_comes_too_late_is_shown_and_not_typed(open_desk, disturbance):
    desk = open_desk()
    desk.say(MISHEARD)
    if disturbance == "key":
        desk.touch()
    elif disturbance == "window":
        desk.desktop.window = "chat"
    else:
        desk.say("Segment suivant.")
        desk.say("Confirmer le segment.")
    assert desk.second_pass(FRENCH[0]) == MISHEARD == desk.job.segments[0].target
    assert desk.sitting.second_hearings == ["A second hearing has “lampe” for “rampe”."]
    assert (desk.sitting.session.notice, desk.desktop.windows["chat"]) == ("", "")


@pytest.mark.parametrize("keys, whole", [(5, MISHEARD), (22, FRENCH[0])], ids=["erasing", "typing"])
def test_a_key_during_the_retyping_stops_it_and_the_rest_waits(open_desk, keys, whole):
    desk = open_desk()
    desk.say(MISHEARD)
    press, pressed = desk.desktop.press, []

    def interrupted(character):
        press(character)
        pressed.append(character)
        if len(pressed) == keys:
            desk.sitting.touched(by_key=True)

    desk.desktop.press = interrupted
    desk.second_pass(FRENCH[0])
    assert (len(pressed), desk.sitting.session.notice) == (keys, INTERRUPTED)
    desk.tap("f10")
    assert desk.text == whole


def test_a_row_that_changes_its_source_is_settled_with_the_new_one(open_desk):
    desk = open_desk()
    desk.say("Le")
    desk.say("vent a cassé deux fenêtres l'hiver dernier.")
    assert desk.second_pass(FRENCH[2]) == FRENCH[2]
    assert [desk.models.settled_with] == [row.source for row in desk.job.segments] == [PAIRS[2][0]]


def test_an_alternative_is_picked_by_keys_that_the_tool_never_sees(open_desk):
    desk = open_desk()
    desk.say("Le gardien allume la rampe* chaque* soir.", (4, 5, "lampe"), (5, 6, "ce"))
    desk.tap("f7")
    assert "1" in desk.desktop.captured
    desk.tap("1")
    assert desk.text == FRENCH[0]
    assert "1" not in desk.desktop.captured
    desk.touch()
    desk.tap("f7")
    assert (desk.sitting.session.notice, desk.sitting.bench.corrector.choices) == (MOVED, [])


def test_after_the_users_own_keys_nothing_is_erased_and_no_key_is_logged(open_desk, monkeypatch):
    monkeypatch.setattr(sitting_module, "_LOGGED_S", 0)
    desk = open_desk()
    desk.say("Le gardien allume.")
    desk.desktop.windows["tool"] += "xxxxx"
    for _ in range(5):
        desk.touch()
    assert desk.job.clock.activity is Activity.CORRECTION
    assert [(each.text, each.detail) for each in desk.job.events if each.kind is Kind.TYPE] == [("", "")] * 2
    assert desk.say("La lampe chaque soir.") == "Le gardien allumexxxxx la lampe chaque soir."
    desk.touch()
    desk.desktop.windows["tool"] = ""  # the next cell
    assert desk.say(FRENCH[1]) == FRENCH[1]


def test_the_talk_key_toggles_when_tapped_and_talks_while_held(open_desk, monkeypatch):
    desk = open_desk()
    speech_input = desk.sitting.session.speech_input
    monkeypatch.setattr(sitting_module, "HOLD_S", 1e9)
    for listening in (True, False):
        desk.tap("f9")
        assert speech_input.listening is listening
    monkeypatch.setattr(sitting_module, "HOLD_S", 0)
    for _ in range(3):  # the keyboard repeats
        desk.sitting.hotkey("f9", down=True)
    assert desk.say(FRENCH[0]) == ""
    assert speech_input.listening
    desk.sitting.hotkey("f9", down=False)
    desk.settle()
    assert (speech_input.listening, desk.text) == (False, FRENCH[0])


def test_the_source_comes_from_a_selection_or_a_watched_file(open_desk, tmp_path):
    desk = open_desk([], watched=WatchedFile(tmp_path / "source.txt"))
    desk.sitting.poll()
    assert desk.say(REMARK) == REMARK
    (tmp_path / "source.txt").write_text(f"{PAIRS[2][0]}\r\n", encoding="utf-16")
    desk.sitting.poll()
    desk.settle()
    assert desk.expected == PAIRS[2][0]
    desk.say(FRENCH[2])
    desk.desktop.selection = PAIRS[0][0]
    desk.tap("f8")
    assert desk.expected == PAIRS[0][0]
    desk.say(FRENCH[0])
    assert [row.source for row in desk.job.segments] == ["", PAIRS[2][0], PAIRS[0][0]]
    assert desk.models.recognised == []


def test_moving_by_voice_moves_only_the_bookmark(open_desk):
    desk = open_desk()
    desk.say(FRENCH[0])
    for _ in range(2):
        assert desk.say("Segment suivant.") == FRENCH[0]
    assert desk.expected == PAIRS[2][0]


@pytest.fixture
def engine(open_desk):
    """Asks a server of this test's own, and returns the status, the headers and the answer."""
    desk = open_desk([])
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(call, headers=None, data=None, **fields):
        address = f"http://127.0.0.1:{server.server_port}/{call}?{urllib.parse.urlencode(fields)}"
        try:
            response = opener.open(urllib.request.Request(address, data, headers or {}))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            answer = json.load(response)
        desk.settle()
        return response.status, response.headers, answer

    with EngineServer(0, ("en", "fr-CA"), desk.sitting.translate) as server:
        server.start()
        ask.desk, ask.server = desk, server
        yield ask
        server.shutdown()


def test_a_tool_announces_its_segment_and_gets_the_mt_alone(engine):
    assert engine.server.server_address[0] == "127.0.0.1"
    assert engine("MTRestService/ListSupportedLanguagePairs", tokenCode=0)[2] == ["en-fr"]
    fields = {
        "tokenCode": 0,
        "input": PAIRS[1][0],
        "srcLangCode": "eng",
        "trgLangCode": "fre-CA",
        "modelTag": '""',
    }
    assert engine("MtRestService/TranslateJson", **fields)[2]["translation"] == FRENCH[1]
    assert engine("MtRestService/PreOrderBatch", data=json.dumps([PAIRS[2][0]]).encode())[0] == 200
    assert engine.desk.expected == PAIRS[1][0]
    engine.desk.say("Ses filles comptent les bateaux dans la baie.")
    extension = {"Origin": "chrome-extension://abc"}
    assert engine("MTRestService/TranslateJson", extension, **fields)[2]["translation"] == FRENCH[1]
    assert engine("MTRestService/Translate", **fields | {"trgLangCode": "de"})[0] == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "example.org"},
    ],
)
def test_a_web_page_neither_reads_nor_steers(engine, headers):
    status, sent, answer = engine("MTRestService/TranslateJson", headers, input=PAIRS[1][0])
    assert (status, sent["Access-Control-Allow-Origin"], engine.desk.expected) == (403, None, "")
    assert FRENCH[1] not in answer


def test_wayland_is_told_what_is_missing(monkeypatch, capsys):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr("sys.platform", "linux")
    assert main(["anywhere", "--from", "en", "--to", "fr"]) == 1
    assert "Wayland" in capsys.readouterr().err
