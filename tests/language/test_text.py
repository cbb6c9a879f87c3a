from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.errors import InputError
from dictate.language import profile
from dictate.language.normalise import normalise
from dictate.language.numbers import values
from dictate.language.sentences import split_sentences
from dictate.language.tokens import count_words, tokenize


@pytest.mark.parametrize(
    ("given_code", "code", "name"),
    [
        ("fr", "fr", "French"),
        ("FR_ca", "fr-CA", "French"),
        ("deu", "de", "German"),
        ("zh-hant", "zh-Hant", "Chinese"),
    ],
)
def test_codes(given_code, code, name):
    language = profile.load(given_code)
    assert (language.code, language.name) == (code, name)


@pytest.mark.parametrize("code", ["xx", "french", "../fr", "fr-"])
def test_an_unknown_code_is_refused(code):
    with pytest.raises(InputError, match="not a known language code"):
        profile.load(code)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[commands", "line 1|end of document"),
        ("[commands]\nfly = ['vole']", "fly"),
        ("[commands]\nreplace = ['change {words}']", "needs"),
        ("[case]\nupper = ['(']", "regular expression"),
        ("[sound]\nrules = [['a', '\\2']]", "regular expression"),
        ("escap = 'x'", "unknown field"),
    ],
)
def test_a_faulty_language_file_is_named(content, cause):
    profile.user_folder().mkdir()
    (profile.user_folder() / "fr.toml").write_text(content)
    with pytest.raises(InputError, match=rf"fr\.toml.*({cause})"):
        profile.load("fr")


@pytest.mark.parametrize("code", ["en", "fr-CA", "de-CH", "es-MX"])
def test_the_bundled_files_pass_the_checks_on_users_files(code):
    language = profile.load(code)
    language.check()
    assert len(language.spelling.alphabet) == 26


def test_tokens_are_whole_words():
    text = "« D’avoir » bu l'eau, puis-je… aujourd’hui\u00a0? 3,6\u00a0% e\u0301te\u0301"
    assert tokenize(text) == ["d'avoir", "bu", "l'eau", "puis-je", "aujourd'hui", "3,6", "été"]


def test_only_words_with_a_letter_or_digit_count():
    assert count_words("Well - it's 3 % , isn't it ?") == 5


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "L’Œuf, ﬁn-prêt !", "l oeuf fin prêt"),
        ("fr", "1\u202f000 et 3,6 le 1er ou 2e", "mille et trois virgule six le premier ou deuxième"),
        ("fr", "en 2019 100 fois", "en deux mille dix neuf cent fois"),
        ("en", "The 21st of 1,000.5, 007", "the twenty first of one thousand point five zero zero seven"),
        ("de", "Am 3. Mai 2020.", "am dritte mai zweitausendzwanzig"),
        ("es", "3,5", "tres coma cinco"),
        ("", "Room 12", "room 12"),
    ],
)
def test_normalise(language, text, words):
    assert normalise(text, language) == words.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", 'Mr. J. Smith left the U.S.|He said "Go."|Then No. 5 came!|Why? he asked.'),
        ("en", "1. Open the box.|It costs 3.50 in the U.S. Army, e.g. Texas.|So do I.|Wait...|No."),
        ("en", "It was good (very good).|“Was it?”|'Yes.'|– Fine."),
        ("fr", "M. Roy lit p. 3.|« Oui ! » dit-il.|« Non. »|À demain\u00a0!|Etc."),
        ("de", "Am 3. Mai kam z. B. Dr. Roth.|Es war 2020.|„Gut.“|Ende"),
        ("es", "Hola, Sr. Gil.|¿Qué tal?|¡Bien!"),
        ("ja", "家です。|小さい。"),
    ],
)
def test_sentences(language, text):
    joined = text.replace("|", " ")
    assert [joined[start:end] for start, end in split_sentences(joined, language)] == text.split("|")


def test_a_long_run_of_marks_is_one_sentence():
    assert split_sentences("." * 500_000 + "a", "en") == [(0, 500_001)]


@given(st.text(' .!?"«»AaM1\n。'))
def test_sentences_cover_all_but_the_spaces(text):
    assert "".join("".join(text[a:b] for a, b in split_sentences(text, "fr")).split()) == "".join(
        text.split()
    )


@pytest.mark.parametrize(
    ("language", "text", "spelt", "numbers"),
    [
        ("en", "$1,500.25, the 3rd, 3.6% of two", False, "1500.25 3 3.6"),
        ("fr", "1\u00a0500,25 $, le 3e, 3,6 % de deux", False, "1500.25 3 3.6"),
        ("de", "1.500,25 am 3. Mai", False, "1500.25 3"),
        ("fr", "la version 3.6", False, "3.6"),
        ("fr", "Quinze voitures, 1 000 et trois virgule six", True, "15 1000 3.6"),
    ],
)
def test_values(language, text, spelt, numbers):
    assert values(text, language, spelt=spelt) == [Decimal(number) for number in numbers.split()]
