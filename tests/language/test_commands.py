import pytest

from dictate.language import profile
from dictate.language.commands import Action, Command, parse_command, phrases
from dictate.language.writing import write

TEXT = "Le chat vert boit l'eau, et le chat dort."


@pytest.mark.parametrize(
    ("language", "heard", "command"),
    [
        ("fr", "Segment suivant.", Command(Action.NEXT)),
        ("fr", "Segments suivants !", Command(Action.NEXT)),
        ("fr", "Validez le segment.", Command(Action.CONFIRM)),
        ("fr", "Effaça.", Command(Action.SCRATCH)),
        ("fr", "Choisir 2.", Command(Action.CHOOSE, number=2)),
        ("fr", "choisir de", Command(Action.CHOOSE, number=2)),
        ("fr", "Balise numéro un.", Command(Action.TAG, number=1)),
        ("fr", "Sélectionnez ça.", Command(Action.SELECT)),
        ("fr", "Épeler majuscule K-E-R, deux L, e accent aigu.", Command(Action.SPELL, text="Kerllé")),
        ("en", "Choose to.", Command(Action.CHOOSE, number=2)),
        ("en", "tag won", Command(Action.TAG, number=1)),
        ("en", "Scratch that!", Command(Action.SCRATCH)),
        ("en", "Capitalize that.", Command(Action.CAPITALISE)),
        ("en", "Spell capital alpha, bee, double T, why.", Command(Action.SPELL, text="Abtty")),
        ("de", "Nächstes Segment.", Command(Action.NEXT)),
        ("de", "Wähle zwei.", Command(Action.CHOOSE, number=2)),
        ("es", "¡Elige tres!", Command(Action.CHOOSE, number=3)),
    ],
)
def test_commands_however_they_are_written(language, heard, command):
    assert parse_command(heard, language) == command


@pytest.mark.parametrize(
    ("heard", "action", "span", "text"),
    [
        ("Sélectionner verre.", Action.SELECT, (8, 12), ""),
        ("Supprimez, le chat.", Action.DELETE, (28, 35), ""),
        ("Corriger eau", Action.CORRECT, (20, 23), ""),
        ("Remplacé « lot » par « le lait ».", Action.REPLACE, (18, 23), "le lait"),
        ("Insérer très bien après dort.", Action.INSERT_AFTER, (36, 40), "très bien"),
        ("Remplaçave air par noir.", Action.REPLACE, (8, 12), "noir"),
        ("insérer avant boit", Action.INSERT_BEFORE, (13, 17), ""),
        ("Majuscule à vert.", Action.CAPITALISE, (8, 12), ""),
    ],
)
def test_named_words_are_found_by_sound(heard, action, span, text):
    assert parse_command(heard, "fr", TEXT) == Command(action, span, text)


def test_the_occurrence_before_the_cursor_is_meant():
    assert parse_command("Supprimer chat", "fr", TEXT, cursor=10).span == (3, 7)


@pytest.mark.parametrize(
    ("language", "heard"),
    [
        ("en", "The next segment of the road."),
        ("en", "Next segment of the road."),
        ("en", "Select the file."),
        ("en", "Choose wisely."),
        ("en", "Spell it out for me."),
        ("fr", "Remplacer la pile par une neuve."),
        ("fr", "Établir."),
        ("en", "Delete hut."),
        ("fr", ""),
        ("ro", "Next segment."),
    ],
)
def test_dictation_is_no_command(language, heard):
    assert parse_command(heard, language, TEXT) is None


def test_an_expected_translation_is_dictation_until_it_is_written():
    assert parse_command("Annuler.", "fr", "", known=["Annuler"]) is None
    assert parse_command("Annuler.", "fr", "Annuler", known=["Annuler"]) == Command(Action.UNDO)


def test_the_escape_word_makes_a_command_text():
    heard = "Littéralement, segment suivant."
    assert parse_command(heard, "fr") is None
    assert write(heard.split(), "fr").text == "Segment suivant."


@pytest.mark.parametrize("language", ["en", "fr", "de", "es"])
def test_every_action_has_phrases_and_each_means_what_it_says(language):
    assert set(phrases(language)) == set(Action)
    for action, said in phrases(language).items():
        for phrase in said:
            heard = phrase.format(words="Berlin", text="Oslo", number="3", letters="k l")
            assert parse_command(heard, language, "In Berlin.").action == action, phrase


def test_users_add_commands_and_languages_without_code():
    folder = profile.user_folder()
    folder.mkdir()
    (folder / "fr.toml").write_text('[commands]\nconfirm = ["c\'est bon"]', encoding="utf-8")
    (folder / "IT.toml").write_text('[commands]\nchoose = ["scegli {number}"]', encoding="utf-16")
    assert (
        parse_command("C'est bon !", "fr-CA") == parse_command("Valider.", "fr-CA") == Command(Action.CONFIRM)
    )
    assert parse_command("Scegli due.", "it") == Command(Action.CHOOSE, number=2)
    assert (profile.load("it").name, profile.load("it").numbers.decimal) == ("Italian", ",")
