import pytest

from dictate.errors import InputError, ModelError
from dictate.speech.results import Alternative
from dictate.workbench.jobfile import JobFile
from dictate.workbench.voice.command_redecoding import reconsidered
from dictate.workbench.voice.speech_input import SpeechInput
from tests.workbench.fakes import Script, do, keys, said, say, targets

SOURCE = "The black cat sleeps on the mat."
HEARD = "Le chat noir dort sur le tapis."


def test_a_pause_for_thought_leaves_no_stop_or_capital(start):
    bench = start(SOURCE)
    say(bench, "Le chat noir.")
    assert say(bench, "Dort sur le tapis.") == HEARD
    assert say(bench, "Efface ça.").rstrip(".") == "Le chat noir"
    assert say(bench, "Efface ça.") == ""


def test_doubtful_words_are_visited_in_turn_and_a_number_picks(start):
    bench = start(SOURCE)
    say(
        bench,
        "Le chas* noir d'or* sur sur* le tapis.",
        (1, 2, "chat"),
        (1, 3, "chanoine"),
        (3, 4, "dort"),
        (5, 6, ""),
    )
    do(bench, bench.corrector.next_doubt)
    assert (bench.editor.selected, [c.text for c in bench.corrector.choices]) == (
        "chas",
        ["chat", "chanoine"],
    )
    for _ in range(2):
        do(bench, bench.corrector.pick, 1)
        do(bench, bench.corrector.next_doubt)
    assert do(bench, bench.corrector.pick, 1) == HEARD
    assert (bench.corrector.doubts, bench.corrector.choices) == ([], [])


def test_the_second_search_spares_what_was_passed_or_typed(start):
    script = Script()
    bench = start(SOURCE, script)
    say(bench, "Le chats* noirs dorment", (1, 2, "chat"))
    keys(bench, " ici")
    script.revisions = [
        Alternative(at, at + 1, text, 0.9) for at, text in [(0, "Les"), (2, "noir"), (4, "là")]
    ]
    do(bench, bench.corrector.next_doubt)
    assert do(bench, bench.corrector.pick, 1) == "Le chat noir dorment. ici"
    assert do(bench, bench.editor.undo) == "Le chat noirs dorment. ici"


def test_dictation_goes_on_from_the_end_after_a_pick(start):
    bench = start(SOURCE)
    say(bench, "Le chas* noir", (1, 2, "chat"))
    do(bench, bench.corrector.next_doubt)
    do(bench, bench.corrector.pick, 1)
    assert say(bench, "dort sur le tapis.") == HEARD


def test_selected_words_are_said_again(start):
    bench = start(SOURCE)
    say(bench, "Le chat moi dort sur le tapis.")
    bench.editor.select(8, 11)
    assert say(bench, "Noir.") == HEARD


def test_speech_replaces_a_prefill_that_nobody_has_touched(start):
    bench = start("Close it. Close it.")
    say(bench, "Fermez-le.")
    bench.confirm()
    assert say(bench, "Ferme-la.") == "Ferme-la."


@pytest.mark.parametrize(
    ("utterances", "expected"),
    [
        (["Supprime noir."], "Le chat dort sur le tapis."),
        (["Remplace noir par gris."], "Le chat gris dort sur le tapis."),
        (["Insère gros avant chat."], "Le gros chat noir dort sur le tapis."),
        (["Insère bien après dort."], "Le chat noir dort bien sur le tapis."),
        (["Sélectionne tapis.", "Canapé."], "Le chat noir dort sur le canapé."),
        (["Corrige noir.", "Choisis un."], "Le chat soir dort sur le tapis."),
        (["Majuscule chat."], "Le Chat noir dort sur le tapis."),
        (["Sélectionne chat.", "Épelle R A T."], "Le rat noir dort sur le tapis."),
        (["Supprime noir.", "Annule."], HEARD),
        (["Supprime noir.", "Annule.", "Rétablir."], "Le chat dort sur le tapis."),
        (["Supprime noir.", "Du salon."], "Le chat dort sur le tapis du salon."),
        (["Efface ça."], ""),
        (["Segment suivant."], ""),
        (["Segment suivant.", "Segment précédent."], HEARD),
    ],
)
def test_voice_commands(start, utterances, expected):
    bench = start(f"{SOURCE} Next.")
    say(bench, HEARD, (2, 3, "soir"))
    assert [say(bench, text) for text in utterances][-1] == expected


def test_a_commands_new_word_is_spelt_as_the_mt_has_it(start):
    bench = start(SOURCE, Script({SOURCE: HEARD}))
    say(bench, "Le chat gris dort sur le tapis.")
    assert say(bench, "Remplace gris par noire.") == HEARD
    assert say(bench, "Remplace noir par noire.") == "Le chat noire dort sur le tapis."


def test_a_tag_is_placed_by_voice(start):
    bench = start("A very **red** car is parked there.", name="text.md")
    for text in ("Une voiture très", "Balise un.", "rouge", "Balise un.", "est garée là."):
        say(bench, text)
    assert targets(bench) == ["Une voiture très ⟦1⟧rouge⟦/1⟧ est garée là."]


def test_continuous_mode_moves_on_and_still_takes_a_correction(start):
    bench = start(f"{SOURCE} It dreams.", Script({SOURCE: HEARD}), continuous=True)
    say(bench, "Le chat gris")
    assert bench.editor.index == 0
    say(bench, "dort sur le tapis.")
    assert (bench.editor.index, bench.job.segments[0].confirmed) == (1, True)
    assert say(bench, "Remplace gris par noir.") == HEARD


@pytest.fixture
def hearing(start):
    script = Script({SOURCE: HEARD, "It dreams.": "Il rêve."})
    bench = start(f"{SOURCE} It dreams.", script)
    speech_input = SpeechInput(bench)

    def begin():
        speech_input.follow()
        end = script.begin()
        return lambda text, **outcome: (end(text, **outcome), bench.settle())

    return bench, speech_input, script, begin


def test_enter_waits_for_the_words_that_are_on_their_way(hearing):
    bench, speech_input, _, begin = hearing
    arrive = begin()
    speech_input.confirm()
    assert bench.editor.index == 0
    arrive(HEARD)
    assert (targets(bench)[0], bench.job.segments[0].confirmed, bench.editor.index) == (HEARD, True, 1)


def test_enter_also_waits_for_a_later_burst_that_shows_no_live_words_yet(hearing):
    bench, speech_input, _, begin = hearing
    begin()("Le chat")
    arrive = begin()
    speech_input.confirm()
    assert not bench.job.segments[0].confirmed
    arrive("dort.")
    assert (targets(bench)[0], bench.job.segments[0].confirmed) == ("Le chat dort.", True)


def test_late_words_go_to_the_segment_that_they_were_spoken_in(hearing):
    bench, _, _, begin = hearing
    arrive = begin()
    bench.go(1)
    arrive(HEARD)
    assert (targets(bench), bench.editor.index) == ([HEARD, ""], 1)


def test_speech_after_a_spoken_move_is_heard_against_the_new_source(hearing):
    bench, _, script, begin = hearing
    command, sentence = begin(), begin()
    command("Segment suivant.")
    sentence("Le chat.")
    assert (targets(bench), script.recognised) == (["", "Il rêve."], ["It dreams."])


def test_what_is_said_in_a_pause_is_neither_written_nor_kept(hearing, tmp_path):
    bench, _, _, begin = hearing
    for text in ("Pause.", "Allô, maman ?", "Reprends.", HEARD):
        begin()(text)
    bench.close()
    assert targets(bench)[0] == HEARD
    assert [each.recognition.text for each in JobFile(tmp_path / "text.txt").utterances()] == [
        "Pause.",
        HEARD,
    ]


def test_a_failed_recognition_gives_a_notice_and_keeps_the_text(hearing):
    bench, speech_input, _, begin = hearing
    keys(bench, "Le")
    begin()("", error=ModelError("The model broke."))
    assert (bench.notices, speech_input.busy, keys(bench, " chat")) == (
        ["Some words were not recognised. Say them again. The model broke."],
        False,
        "Le chat",
    )


def test_a_word_or_the_segment_is_replayed(hearing, monkeypatch):
    bench, speech_input, _, _ = hearing
    played = []
    monkeypatch.setattr("dictate.audio.playback.play", lambda sound: played.append(len(sound) / 16_000))
    with pytest.raises(InputError, match="no recording"):
        speech_input.replay()
    say(bench, HEARD)
    speech_input.replay()
    bench.editor.select(8, 12)
    speech_input.replay()
    assert played == pytest.approx([1.75, 0.65], abs=0.01)


def test_what_sounds_nearly_like_a_command_is_heard_again_expecting_it():
    asked = []

    def recognise(audio, context):
        asked.append(context.hints.matches[0].text)
        return said(asked[-1]).recognition

    def heard(text):
        return reconsidered(said(text), "fr", "Le chat blanc dort.", recognise).recognition.text

    assert heard("Et façon.*") == "Efface ça."
    assert [heard(text) for text in ("Au jardin.*", "Établi.*", "Et façon.")] == [
        "Au jardin.",
        "Établi.",
        "Et façon.",
    ]
    assert asked == ["Efface ça."]


def test_a_burst_on_its_way_does_not_land_on_a_word_selected_meanwhile(hearing):
    bench, _, _, begin = hearing
    say(bench, "Le chas* noir", (1, 2, "chat"))
    arrive = begin()
    do(bench, bench.corrector.next_doubt)
    arrive("dort sur le tapis.")
    assert do(bench, bench.corrector.pick, 1) == HEARD


def test_a_confirming_word_that_ends_the_sentence_is_written(start):
    bench = start("Delete the file, then confirm. Next.")
    say(bench, "Supprimez le fichier, puis.")
    assert say(bench, "Validez.") == "Supprimez le fichier, puis validez."
    say(bench, "Validez.")
    assert (bench.job.segments[0].confirmed, bench.editor.index) == (True, 1)


def test_a_misheard_range_gets_a_second_hearing():
    def recognise(audio, context):
        return said(context.hints.matches[0].text).recognition

    heard = reconsidered(
        said("Löscher* von kleiner bis weiße."), "de", "Das kleine alte weiße Haus", recognise
    )
    assert heard.recognition.text == "Lösche von kleine bis weiße."
