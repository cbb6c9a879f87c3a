import pytest

from dictate.errors import InputError
from dictate.speech.results import Alternative
from dictate.workbench.editing.inserting import insert_item
from dictate.workbench.editing.tagging import place_tag
from tests.workbench.fakes import Script, do, keys, say


def test_one_key_inserts_the_next_item(start):
    bench = start("Pay $1,500.50 at www.a.org.")
    keys(bench, "Payez")
    do(bench, insert_item, bench.editor)
    keys(bench, " sur ")
    assert do(bench, insert_item, bench.editor) == "Payez 1\u00a0500,50\u00a0$ sur www.a.org"
    with pytest.raises(InputError, match="nothing"):
        insert_item(bench.editor)


def test_figures_and_matches_with_other_figures_are_filled_in(start):
    bench = start("4.75%\n\nWe sold 15 red cars in the town.\n\nWe sold 2,500 red cars in the town.")
    assert bench.editor.segment.target == "4,75\u00a0%"
    bench.confirm()
    keys(bench, "On a vendu 15 autos rouges en ville.")
    bench.confirm()
    assert bench.editor.segment.target == "On a vendu 2\u00a0500 autos rouges en ville."
    assert not bench.editor.segment.confirmed


def test_the_files_own_matches_are_shown_with_their_rates(start):
    unit = """<source>Shut it.</source><target>Fermez.</target>
    <alt-trans match-quality="87" origin="Client"><target>Fermez.</target></alt-trans>
    <alt-trans match-quality="75"><target>Ouvrez.</target></alt-trans>"""
    bench = start(
        f'<xliff version="1.2"><file><body><trans-unit id="1">{unit}</trans-unit></body></file></xliff>',
        name="a.xlf",
    )
    assert bench.aids.match_rate == "87% in the file, from Client"
    assert [(each.label, each.text) for each in bench.aids.suggestions] == [("75%", "Ouvrez.")]


def test_placed_tags_can_be_moved(start):
    bench = start("A **red** car.", name="a.md")
    keys(bench, "Une ⟦1⟧auto⟦/1⟧ rouge.")
    do(bench, bench.editor.select, 16, 21)
    assert do(bench, place_tag, bench.editor) == "Une auto ⟦1⟧rouge⟦/1⟧."
    do(bench, bench.editor.select, 4, 4)
    assert do(bench, place_tag, bench.editor) == "Une ⟦1⟧auto rouge⟦/1⟧."
    assert say(bench, "Baliser rouge.") == "Une auto ⟦1⟧rouge⟦/1⟧."


def test_apostrophes_follow_the_source_until_the_memory_has_some(start):
    bench = start("It’s water.\n\nIt’s air.")
    assert say(bench, "C'est l'eau.") == "C’est l’eau."
    do(bench, bench.editor.select, 0, 12)
    keys(bench, "C'est l'eau.")
    bench.confirm()
    assert say(bench, "C’est l’air.") == "C'est l'air."


def test_a_label_takes_the_completion_that_far(start):
    bench = start("The cat.", Script({"The cat.": "Le gros chat noir dort ici."}))
    keys(bench, "L")
    do(bench, bench.corrector.show_labels, bench.autocomplete.ghost)
    key = next(key for key, label in bench.corrector.labels.items() if label.start == len("Le gros chat "))
    assert do(bench, bench.corrector.jump, key) == "Le gros chat noir "


def test_the_dictionary_keeps_non_words_out_of_the_alternatives(start):
    bench = start("The interest.")
    bench.library.is_word = lambda word: word != "intéret"
    say(bench, "Un *intérim.", (1, 2, "intéret."), (1, 2, "intérêt."))
    do(bench, bench.corrector.next_doubt)
    assert [choice.text for choice in bench.corrector.choices] == ["intérêt."]


def test_the_likeliest_fixes_take_a_digit_each_and_keep_their_keys(start):
    bench, others = start("The black cats sleep."), [(3, 4, "dorment."), (1, 2, "chats"), (1, 3, "chanoines")]
    say(bench, "Les chas noirs dort.", *others)
    corrector = bench.corrector
    do(bench, corrector.show_labels)
    assert [fix.text for fix in corrector.fixes.values()] == ["chats", "chanoines", "dorment."]
    key = next(key for key, label in corrector.labels.items() if label.start == len("Les chas "))
    do(bench, corrector.pick, 1)
    assert list(corrector.fixes) == [3] and corrector.labels[key].start == len("Les chats ")
    assert do(bench, corrector.pick, 3) == "Les chats noirs dorment."
    assert do(bench, bench.editor.undo) == "Les chats noirs dort." and not corrector.labels


def offered(bench):
    bench.corrector.likely.offer()
    return {number: fix.text for number, fix in bench.corrector.fixes.items()}


def test_plausible_fixes_come_unasked_and_leave_the_cursor_at_the_end(start):
    bench = start("The black cats sleep.")
    say(bench, "Les chas noirs dort.")
    found = [(3, 4, "dorment.", 0.2), (1, 2, "chats", 0.1), (0, 1, "Mes", 0.001)]
    bench.aids.models.alternatives = lambda *_: [Alternative(*each) for each in found]
    assert offered(bench) == {1: "chats", 2: "dorment."}
    assert do(bench, bench.corrector.pick, 1) == "Les chats noirs dort." and bench.editor.at_end
    found[1] = (2, 3, "gris", 0.1)
    assert offered(bench) == {1: "gris", 2: "dorment."}
    assert say(bench, "Choisir deux.") == "Les chats noirs dorment."
    do(bench, bench.corrector.show_labels)
    assert bench.corrector.fixes[3].text == "Mes"


@pytest.mark.parametrize(
    "then",
    [
        lambda bench: keys(bench, " "),
        lambda bench: say(bench, "Tiret."),
        lambda bench: bench.editor.select(0, 0),
        lambda bench: bench.corrector.close(),
        lambda bench: bench.confirm(),
    ],
)
def test_unasked_fixes_leave_the_digits_to_whoever_may_want_to_type_one(start, then):
    bench = start("The cat sleeps.")
    say(bench, "Le chas dort", (1, 2, "chat"))
    assert offered(bench) == {1: "chat"}
    then(bench)
    assert not offered(bench)


def test_a_pick_that_tab_led_to_leaves_the_letters_for_typing(start):
    bench = start("The cat.")
    say(bench, "Le chas*.", (1, 2, "chat."))
    do(bench, bench.corrector.next_doubt)
    do(bench, bench.corrector.pick, 1)
    assert not bench.corrector.labels


def test_an_alternative_keeps_the_tags_among_its_words(start):
    bench = start("The **cats**.", name="a.md")
    keys(bench, "Les ⟦1⟧chat⟦/1⟧.")
    bench.aids.models.alternatives = lambda *_: [Alternative(0, 2, "Ces chats !", 0.5)]
    assert [each.text for each in bench.corrector.options_at(0)] == ["Ces ⟦1⟧chats⟦/1⟧ !"]


def test_fixes_are_withdrawn_if_the_text_changes_under_them(start):
    bench = start("The cat sleeps.")
    say(bench, "Le chas dort.", (2, 3, "dors."))
    do(bench, bench.corrector.show_labels)
    assert bench.corrector.fixes
    bench.editor.amend(3, 7, "chaton", "d" * 6)
    assert not bench.corrector.fixes
