"""The screens, driven by keys, with scripted models."""

import asyncio
import threading
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.style import Style

from dictate.speech.results import Dropped
from dictate.tui.app import Translating
from dictate.tui.bindings import Bindings
from dictate.tui.keys import EDITING, SECTIONS
from dictate.tui.lines import Panel, length, wrapped
from dictate.workbench.session import Session
from dictate.workbench.tasks import Threads
from tests.workbench.fakes import Script, assert_log_rebuilds, open_bench, said, targets

CAT = "The black cat sleeps."
TEXT = f"{CAT} It dreams of fish, and of milk.\n\n" + " ".join(f"Line {n} is here." for n in range(3, 60))


class Driver:
    def __init__(self, pilot, bench, script):
        self.pilot, self.bench, self.script, self.press = pilot, bench, script, pilot.press

    @property
    def screen(self):
        return "\n".join(panel.text for panel in self.pilot.app.screen.query(Panel))

    async def sees(self, text):
        for _ in range(1000):
            if text in self.screen:
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"no {text!r} in\n{self.screen}")

    async def say(self, text, *alternatives):
        end = self.script.begin("euh")
        await self.sees("euh")
        end(text, *alternatives)
        await self.sees(text.split()[0].replace("*", ""))


@pytest.fixture
def running(tmp_path):
    @asynccontextmanager
    async def running(text=TEXT, size=(80, 24), expected=None, **preferences):
        (tmp_path / "text.txt").write_text(text, encoding="utf-8")
        script, tasks = Script(expected), Threads()
        bench = open_bench(tmp_path / "text.txt", script, tasks=tasks, listen=False, **preferences)
        try:
            async with Translating(Session(bench, tasks)).run_test(size=size) as pilot:
                session = Driver(pilot, bench, script)
                await session.sees("F1 help")
                while not bench.library.name:
                    await asyncio.sleep(0.01)
                yield session
        finally:
            bench.close()
        assert_log_rebuilds(bench.job)

    return running


async def test_any_word_is_reached_by_its_letter(running):
    async with running() as s:
        await s.say("Le chas noir dort.", (1, 2, "chat"))
        await s.press("ctrl+b", "z")
        await s.sees("No word has the label z")
        await s.press("c")
        await s.sees("1 chat")
        await s.press("1", "tab", "escape", "s")
        assert targets(s.bench)[0] == "Le chats noir dort."


async def test_a_doubtful_word_is_fixed_with_two_keys_and_the_figures_follow(running):
    async with running() as s:
        s.bench.job.now.seconds = 9
        await s.say("Le chas* noir dort.", (1, 2, "shah"), (1, 2, "chat"))
        await s.press("tab")
        await s.sees("2 chat")
        s.bench.job.now.seconds = 12
        await s.press("2", "enter")
        await s.sees("D 0:09  C 0:03  K 0:00  TWPM 20.0")
        assert targets(s.bench)[0] == "Le chat noir dort."
        await s.press("f8")
        await s.sees("25.0%")
        assert "At 4%                 25.3 TWPM" in s.screen


async def test_a_digit_takes_a_fix_that_is_on_show_and_is_typed_after_a_space(running):
    async with running() as s:
        await s.say("Le chas noir dort.", (1, 2, "chat"), (3, 4, "dors."))
        await s.sees("1\u00a0chas\u00a0→\u00a0chat")
        await s.press("1", "space", "2")
        assert targets(s.bench)[0] == "Le chat noir dort. 2" and "Fixes" not in s.screen


async def test_the_current_row_stays_put_and_shows_its_suggestions(running):
    async with running(size=(120, 40), expected={"Line 31 is here.": "La ligne 31 est là."}) as s:
        await s.press("ctrl+g", "3", "0", "enter")
        await s.sees("Line 30")
        rows = s.pilot.app.desk.grid.text.splitlines()
        at = next(y for y, row in enumerate(rows) if "Line 30" in row)
        assert 1.5 < at / (len(rows) - at - 1) < 2.5
        await s.press("down")
        assert "Line 31" in s.pilot.app.desk.grid.text.splitlines()[at]
        await s.sees("1 MT    La ligne 31 est là.")
        await s.press("ctrl+u", "1", "ctrl+c")
        assert s.pilot.app.clipboard == "La ligne 31 est là."


async def test_a_ghost_completion_is_taken_by_the_word_and_whole(running):
    async with running(expected={CAT: "Le chat noir dort."}, suggestions=False) as s:
        await s.press("L")
        await s.sees("│ Le chat noir dort.")
        await s.press("right", "tab")
        assert targets(s.bench)[0] == "Le chat "
        await s.press("end")
        assert targets(s.bench)[0] == "Le chat noir dort."


async def test_several_completions_are_chosen_with_the_arrows(running):
    async with running(expected={CAT: "Le chat noir dort."}, completions=3) as s:
        await s.press("L")
        await s.sees("   Le chat noir")
        await s.press("down", "end")
        assert targets(s.bench)[0] == "Le chat"


async def test_the_notepad_and_the_pause_stop_the_clock(running):
    async with running() as s:
        time = s.bench.job.now
        await s.press("f5", "o", "k")
        time.seconds = 50
        await s.press("escape", "f4")
        await s.sees("Paused")
        time.seconds = 90
        await s.press("x")
        assert (targets(s.bench)[0], s.bench.job.clock.total().seconds["paused"]) == ("", 90)
        assert [event.text for event in s.bench.job.events if event.kind == "note"] == ["ok"]


async def test_find_replace_term_concordance_split_and_merge(running):
    async with running() as s:
        await s.say("Le chat dort.")
        await s.press("enter", "ctrl+f", *"chat", "tab", *"rat", "ctrl+a", "escape")
        assert targets(s.bench)[0] == "Le rat dort."
        await s.press("ctrl+k", *"cat", "enter")
        await s.sees("fr    Le rat dort.")
        await s.press("escape", "ctrl+d", *"fish", "enter", *"poisson", "enter")
        await s.sees("Terms   fish → poisson")
        await s.press("f9", "enter")
        assert [each.source for each in s.bench.job.segments[1:3]] == ["It dreams of fish,", "and of milk."]
        await s.press("ctrl+e", "f7")
        await s.sees("Source  It dreams of fish, and of milk.")
        assert CAT not in s.screen


async def test_help_teaches_every_key_and_the_reading_view_counts_as_preparation(running):
    async with running(size=(100, 130)) as s:
        await s.press("f1")
        await s.sees("segment suivant")
        assert all(Bindings().labels(key.action) in s.screen for keys in SECTIONS.values() for key in keys)
        await s.press("escape", "f6")
        await s.sees(f"{CAT} It dreams")
        s.bench.job.now.seconds = 30
        await s.press("escape")
        assert s.bench.job.clock.total().seconds["P"] == 30


async def test_markup_and_control_characters_stay_text_and_a_click_places_the_cursor(running):
    async with running("Use [b]bold[/sic] or [unk]. Next.") as s:
        await s.sees("Use [b]bold[/sic] or [unk].")
        s.pilot.app.desk.act(lambda: s.bench.editor.type("a\x1b[2Jb"))
        await s.sees("a�[2Jb")
        await s.press("down")
        rows = s.pilot.app.desk.grid.text.splitlines()
        y = next(y for y, row in enumerate(rows) if "[2J" in row)
        await s.pilot.click("#grid", (rows[y].index("2J"), y))
        assert (s.bench.editor.index, s.bench.editor.cursor) == (0, 3)


async def test_the_second_pass_shows_its_download_and_its_changes_and_a_key_puts_them_back(running):
    downloaded, settled = threading.Event(), said("Le chat noir dort.").recognition
    async with running() as s:
        session = s.pilot.app.desk.session
        while session.speech_input.second_pass.loading or not session.speech_input.loaded:
            await asyncio.sleep(0.01)
        s.script.load_second_pass = lambda: downloaded.wait(60)
        s.script.settle = lambda bursts, context: replace(
            settled, dropped=(Dropped(3, "rêve", "repair", 0.5),)
        )
        session.speech_input.second_pass.load()
        session.report("Downloading turbo: 40%")
        await s.say("Le chas noir dort.")
        await s.sees("Downloading turbo: 40%")
        downloaded.set()
        await s.sees("Changed chas → chat F10 puts it back")
        await s.sees("Dropped “rêve”?")
        await s.press("f10", "f10")
        assert targets(s.bench)[0] == "Le chas noir rêve dort."


async def test_quitting_waits_for_the_words_that_are_on_their_way(running):
    async with running() as s:
        end = s.script.begin()
        await s.sees("Recognising")
        await s.press("ctrl+q")
        await s.sees("Quitting once")
        end("Le chat noir dort.")
        while s.pilot.app.return_code is None:
            await asyncio.sleep(0.01)
    assert targets(s.bench)[0] == "Le chat noir dort."


async def test_no_key_breaks_a_tiny_screen_with_a_huge_segment(running):
    async with running("word " * 400 + "end. Next.", (20, 8)) as s:
        s.pilot.app.desk.act(lambda: s.bench.editor.type("mot 日本語 " * 200))
        bound = Bindings().keys
        safe = [
            key for action in bound.keys() - {"quit", "microphone", "copy", "cut"} for key in bound[action]
        ]
        for name in sorted([*safe, *EDITING]):
            await s.press(name)
            if len(s.pilot.app.screen_stack) > 1 or s.bench.away:
                await s.press("escape")
        assert s.pilot.app.screen is s.pilot.app.desk


@given(st.text("ab 日\u00a0\n", max_size=80), st.integers(2, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrapped([(text, Style())], width)
    assert "".join(part for line in lines for part, _ in line) == text
    assert all(length(line) <= width + 1 for line in lines)


async def test_the_revision_view_filters_takes_notes_and_leads_to_the_fault(running):
    async with running() as s:
        await s.say("Le chat dort.")
        await s.press("enter")
        await s.say("Il rêve (de poisson.")
        await s.press("enter", "shift+f7")
        await s.sees("Warnings 1")
        await s.press("tab", "c", *"[b", "enter")
        await s.sees("Note    [b")
        assert "never closed" in s.screen and "Le chat dort." not in s.screen
        await s.press("enter")
        assert (s.bench.editor.selected, s.bench.away) == ("(", None)
