"""Amounts, references, spoken marks and capitals. ~ is a no-break space, | a pause, and ¶ a line break."""
# ruff: noqa: E501

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.language import profile
from dictate.language.items import ItemKind, source_items
from dictate.language.mark_names import with_dots_named
from dictate.language.writing import Place, write
from dictate.language.written import split

FEE = "The fee is EUR 1,275,480.50."


def both_ways(heard, language, source, **evidence):
    """Write the bursts one by one, and all at once. The two must agree."""
    bursts = [burst.split() for burst in heard.split("|")]
    evidence |= {"source": source, "source_language": "fr" if language == "en" else "en"}
    text, settled = "", False
    for burst in bursts:
        writing = write(burst, language, Place(text, settled=settled, **evidence))
        text, settled = text[: len(text) - writing.erase] + writing.text, writing.settled
    pauses = list(itertools.accumulate(map(len, bursts[:-1])))
    assert write(heard.replace("|", " ").split(), language, Place(**evidence), pauses=pauses).text == text
    return text.replace("\u00a0", "~").replace("\n", "¶")


@pytest.mark.parametrize(
    ("language", "source", "heard", "expected"),
    [
        ("fr", FEE, "Soit 1 275 000 480,50 €.", "Soit 1~275~480,50~EUR."),
        ("fr", FEE, "Soit un million 275 480,50 EUR.", "Soit 1~275~480,50~EUR."),
        ("fr", FEE, "Soit 1 275 000.|480 euros et 50 centimes.", "Soit 1~275~480,50~EUR."),
        ("fr", FEE, "Soit un million deux cent soixante-quinze mille.|Quatre cent quatre-vingts virgule cinquante euros.", "Soit 1~275~480,50~EUR."),
        ("fr", FEE, "Soit 1 275 000.|490 euros et 60 centimes.", "Soit 1~275~490,60~EUR."),
        ("fr", FEE, "Soit 1 275 480 €.|Et 50 centimes.", "Soit 1~275~480,50~EUR."),
        ("fr", "Lend EUR 3,120,450.20.", "Prêtez 3 millions, 120 450 euros 20.", "Prêtez 3~120~450,20~EUR."),
        ("fr", "From -10°C to 45 °C.", "De moins 10 degrés Celsius à 45 degrés Celsius.", "De -10 °C à 45 °C."),
        ("fr", "It has 16 GB.", "Il a seize gigaoctets.", "Il a 16 Go."),
        ("fr", "Walk at least 10 kilometres.", "Marchez au moins 10 kilomètres.", "Marchez au moins 10 kilomètres."),
        ("de", "Drive at 50 km/h.", "Mit 50 Kilometer pro Stunde fahren.", "Mit 50 km/h fahren."),
        ("fr", "At 2:30 p.m.", "À 14h.|30.", "À 14~h~30."),
        ("fr", "It ends in 2026.", "Il finit en 2000.|26.", "Il finit en 2026."),
        ("fr", "It ends in 2026.", "Il finit en 2000 27.", "Il finit en 2027."),
        ("fr", "In 2000, 26 died.", "En 2000.|26 sont morts.", "En 2000, 26 sont morts."),
        ("fr", "It made 2 million 3 years on.", "Il a fait 2 millions 3 ans après.", "Il a fait 2 millions 3 ans après."),
        ("fr", "It costs €12.50.", "Il coûte 12 € 50.", "Il coûte 12,50~€."),
        ("fr", "It costs €12.50.", "Il coûte douze euros soixante.", "Il coûte 12,60~€."),
        ("fr", "It costs €12.05.", "Il coûte 12€05.", "Il coûte 12,05~€."),
        ("fr", "Pay €12 50 times.", "Payez 12 € 50 fois.", "Payez 12~€ 50 fois."),
        ("fr", "It is 18.25%.", "C'est 18 virgule.|25%.", "C'est 18,25~%."),
        ("fr", "Up $3.4 billion.", "Plus trois virgule quatre milliards de dollars.", "Plus 3,4 milliards de dollars."),
        ("fr", "Down by 0.5 points.", "En baisse de 0,5 point.", "En baisse de 0,5 point."),
        ("fr", "Down by 2 points.", "En baisse de 2 points.", "En baisse de 2 points."),
        ("fr", "On March 1, 2027.", "Le 1 mars 2027.", "Le 1er mars 2027."),
        ("fr", "At 2:30 p.m.", "À quatorze heures trente.", "À 14~h~30."),
        ("fr", "At 2:30 p.m.", "À 15 heures 45.", "À 15~h~45."),
        ("fr", "Within 30 (thirty) days.", "Sous 30, ouvrez la parenthèse, trente, fermez la parenthèse, jours.", "Sous trente (30) jours."),
        ("en", "Soit 1 480 250,60 €.", "It is 1,480,000.|250 euros and 60 cents.", "It is €1,480,250.60."),
        ("en", "Il expire en 2029.", "It expires in 20.|29.", "It expires in 2029."),
        ("en", "Il ouvre en 2014.", "It opens in 2000.|And 14.", "It opens in 2014."),
        ("en", "Départ à 16 h 45.", "It leaves at 4.45.", "It leaves at 4:45."),
        ("de", "It is EUR 1,250,300.50.", "Es sind eine Million 250.000.|300 Euro und 50 Cent.", "Es sind 1.250.300,50~EUR."),
        ("de", "It costs €12.50.", "Es kostet 12 Euro 50.", "Es kostet 12,50~€."),
        ("de", "Until 6:30 p.m.", "Bis 18 Uhr 30.", "Bis 18:30~Uhr."),
        ("es", "It costs €12.50.", "Cuesta doce euros con cincuenta.", "Cuesta 12,50~€."),
    ],
)  # fmt: skip
def test_numbers_however_they_are_cut_and_spelt(language, source, heard, expected):
    assert both_ways(heard, language, source) == expected


@pytest.mark.parametrize(
    ("language", "source", "heard", "expected"),
    [
        ("fr", "Press Ctrl+Shift+S.", "Faites contrôle plus majuscule.|Plus S.", "Faites Ctrl+Maj+S."),
        ("fr", "Press Ctrl+Shift+S.", "Faites Ctrl plus majuscule plus P.", "Faites Ctrl+Maj+P."),
        ("fr", "See Section 12.3(b).", "Voir l'article douze point trois bé.", "Voir l'article 12.3(b)."),
        ("fr", "See Section 12.3(b).", "Voir l'article 12.3b).", "Voir l'article 12.3(b)."),
        ("fr", "See Section 12.3(b).", "Voir l'article 12.4b.", "Voir l'article 12.4b."),
        ("fr", "Get v2.4.1.", "Prenez V 2.4 point 1.", "Prenez v2.4.1."),
        ("fr", "Get version 2.4.1.", "Prenez la version deux point cinq point un.", "Prenez la version 2.5.1."),
        ("fr", "The A1 has a fault.", "Il y a un défaut sur la A 1.", "Il y a un défaut sur la A1."),
        ("fr", "Section 1.2 is about flats.", "Un deux pièces suit la section 1.2.", "Un deux pièces suit la section 1.2."),
        ("fr", "Call 01 42 68 53 00.", "Faites le zéro un quarante-deux 68 53 00.", "Faites le 01 42 68 53 00."),
        ("fr", "PDF, XML, HTML", "PDF, XML et HTML.", "PDF, XML et HTML"),
        ("fr", "Quote AB-4471.", "Citez AB tiret 44 71.", "Citez AB-4471."),
        ("fr", "Write to contact@belmont.fr.", "Écrivez à contactarrobasbelmont.fr.", "Écrivez à contact@belmont.fr."),
        ("fr", "See https://www.marlin.com/aide.", "Voir marlin point com slash aide.", "Voir https://www.marlin.com/aide."),
        ("fr", "Use a PDF or a CD.", "Prenez un pdf, c'est des copies.", "Prenez un PDF, c'est des copies."),
        ("en", "Écrivez à sales@norton.org.", "Write to sales at Norton.org.", "Write to sales@norton.org."),
        ("en", "Faites Alt+F4.", "Press alt F four.", "Press Alt+F4."),
        ("de", "Press Ctrl+Shift+S.", "Drücke Steuerung plus Umschalt plus S.", "Drücke Strg+Umschalt+S."),
    ],
)  # fmt: skip
def test_references_addresses_and_shortcuts(language, source, heard, expected):
    assert both_ways(heard, language, source) == expected


@pytest.mark.parametrize(
    ("language", "source", "heard", "expected"),
    [
        ("fr", "A cat (black) sleeps.", "Un chat ouvrait la parenthèse noir, fermé la parenthèse, dort.", "Un chat (noir) dort."),
        ("fr", "A cat (black) sleeps.", "Un chat (ouvrez la parenthèse, noir) fermez la parenthèse dort.", "Un chat (noir) dort."),
        ("fr", "A cat (black) sleeps.", "Un chat, ouvrez la.|Parenthèse noir, fermez la parenthèse, dort.", "Un chat (noir) dort."),
        ("fr", 'Click "Next" to go on.', "Cliquez sur « Ouvrez les guillemets suivant, fermé les guillemets pour continuer ».", "Cliquez sur «~Suivant~» pour continuer."),
        ("fr", 'Acme Ltd. (the "Buyer").', "Acme Ltd. Ouvrez la parenthèse, le, ouvrez les guillemets, client, fermez les guillemets. Fermez la parenthèse.", "Acme Ltd. (le «~Client~»)."),
        ("fr", "It rains, we stay.", "Il pleut, point, virgule, nous restons.", "Il pleut~; nous restons."),
        ("fr", "It rains, we stay.", "Il pleut ; point-virgule. Nous restons.", "Il pleut~; nous restons."),
        ("fr", "Note: it is sold.", "Remarque 2.Il est vendu.", "Remarque~: il est vendu."),
        ("fr", "Step 2: it is sold.", "Étape 2. Il est vendu.", "Étape 2. Il est vendu."),
        ("fr", "Note: it is sold.", "Remarque deux point il est vendu.", "Remarque~: il est vendu."),
        ("fr", "PART 4 – FEES", "Partie 4 – Tirée honoraires.", "PARTIE 4 – HONORAIRES"),
        ("fr", "Sir, thank you.", "Monsieur Virgule, à la ligne, merci.", "Monsieur,¶Merci."),
        ("fr", "That is all. Thanks.", "C'est tout, point à la ligne.|merci.", "C'est tout.¶Merci."),
        ("fr", "He closed the bracket.", "Il a fermé la parenthèse.", "Il a fermé la parenthèse."),
        ("fr", "He likes angling.", "Il aime la pêche à la ligne.", "Il aime la pêche à la ligne."),
        ("fr", "On line 5, read it.", "À la ligne 5, lisez.", "À la ligne 5, lisez."),
        ("en", "Merci. Salut.", "Thanks full stop new paragraph regards.", "Thanks.¶¶Regards."),
        ("en", "Ils lancent une gamme.", "They launch their new line.", "They launch their new line."),
        ("de", "Thanks. Bye.", "Danke, Punkt, neuer Absatz, mit Gruß.", "Danke.¶¶Mit Gruß."),
        ("de", "They turn into grey question marks.", "Sie werden zu grauen Fragezeichen.", "Sie werden zu grauen Fragezeichen."),
        ("de", "The new paragraph.", "Ein neuer Absatz.", "Ein neuer Absatz."),
    ],
)  # fmt: skip
def test_spoken_marks_are_known_by_sound_and_written_once(language, source, heard, expected):
    assert both_ways(heard, language, source) == expected


@pytest.mark.parametrize(
    ("source", "heard", "expected"),
    [
        ("Enter your password.", "Geben|Sie|Ihr Passwort ein.", "Geben Sie Ihr Passwort ein."),
        ("Enter the password.", "Geben|Sie das Passwort ein.", "Geben Sie das Passwort ein."),
        ("Then she saw her son.", "Dann sah|Sie|Ihren Sohn.", "Dann sah sie ihren Sohn."),
    ],
)
def test_polite_pronouns_keep_their_capital_after_a_pause(source, heard, expected):
    assert both_ways(heard, "de", source) == expected


def test_glossary_terms_keep_their_capitals():
    text = both_ways("Les prestataires fixent la date.|D'effet.", "fr", "Suppliers set the Effective Date.", terms=["Prestataire", "date d'Effet"])  # fmt: skip
    assert text == "Les Prestataires fixent la date d'Effet."


def test_a_defined_term_keeps_the_capital_that_other_translations_give_it():
    heard, related = "Il paie le client.", ["Il informe le Client."]
    assert both_ways(heard, "fr", "It always pays the Customer.", related=related) == "Il paie le Client."
    assert both_ways(heard, "fr", "It always pays the customer.", related=related) == heard


@pytest.mark.parametrize(
    ("languages", "source", "kind", "written"),
    [
        ("en fr", "Pay EUR 1,275,480.50 now", ItemKind.NUMBER, "1~275~480,50~EUR"),
        ("en de", "Up 4.75%", ItemKind.NUMBER, "4,75~%"),
        ("fr en", "Soit 1 480,60 €", ItemKind.NUMBER, "€1,480.60"),
        ("de en", "Etwa 1,275 kg", ItemKind.NUMBER, "1.275"),
        ("en fr", "On March 1, 2027", ItemKind.DATE, "1er mars 2027"),
        ("fr de", "Le 3 mai", ItemKind.DATE, "3. Mai"),
        ("en fr", "At 2:30 p.m.", ItemKind.TIME, "14~h~30"),
        ("en fr", "See section 3.6", ItemKind.REFERENCE, "3.6"),
        ("en de", "Press Ctrl+Shift+S", ItemKind.SHORTCUT, "Strg+Umschalt+S"),
        ("en fr", "See https://a.example/b.", ItemKind.ADDRESS, "https://a.example/b"),
        ("en fr", "Go to London", ItemKind.NAME, "Londres"),
    ],
)
def test_a_sources_items_are_localised(languages, source, kind, written):
    (item,) = source_items(source, *languages.split())
    assert (item.kind, item.written.replace("\u00a0", "~")) == (kind, written)
    assert source[item.start : item.end] == item.text


SAID = "un deux cent mille million 1 12 000 480,50 € euros et virgule point ² ٣ 14h heures mars A plus Ctrl . , ( »"
SAID_WORDS = st.sampled_from(
    [*SAID.split(), "à la ligne", "ouvrez la parenthèse", "fermez les guillemets", "2000."]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(SAID_WORDS, min_size=1, max_size=5), max_size=3))
def test_any_bursts_can_be_written_one_after_the_other(bursts):
    source, text = "On March 1, 2026 at 2:30 p.m. pay €1,012.50 (Ctrl+A, A1, 1.12, www.a².fr).", ""
    for burst in bursts:
        words = " ".join(burst).split()
        writing = write(words, "fr", Place(text, source=source, source_language="en"))
        assert 0 <= writing.erase <= len(text)
        assert all(writing.text[word.at :].startswith(word.text) for word in writing.words)
        assert all(0 <= word.start <= word.end <= len(words) for word in writing.words)
        text = text[: len(text) - writing.erase] + writing.text


@pytest.mark.parametrize(
    ("source", "heard", "expected"),
    [
        (
            "The warranty (see below) does not cover wear.",
            "La garantie « Ouvrez la parenthèse », « voir plus bas « fermez la parenthèse ». ne vaut plus.",
            "La garantie (voir plus bas) ne vaut plus.",
        ),
        ("Clean the filter.", "Nettoyez le filtre,", "Nettoyez le filtre."),
    ],
)
def test_the_engines_own_marks_give_way(source, heard, expected):
    assert write(split(heard), "fr", Place(source=source)).text == expected


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("dans l'eau.virgule. Essuyez", "dans l'eau point virgule. Essuyez"),
        ("Vous venez.d'interrogation", "Vous venez point d'interrogation"),
        ("sur marlin.com et l'eau. Virgule", "sur marlin.com et l'eau. Virgule"),
    ],
)
def test_a_dot_inside_the_name_of_a_mark_is_its_word(heard, expected):
    assert " ".join(with_dots_named(heard.split(), profile.load("fr"))) == expected


@pytest.mark.parametrize(
    "heard",
    [
        "Cliquez sur « Paramètres, point-virgule » une fenêtre s'ouvre.",
        "Cliquez sur « ouvrez les guillemets », « paramètres », « fermez les guillemets », « point-virgule ». Une fenêtre s'ouvre.",
        "Cliquez sur « Ouvrez les guillemets, paramètres, fermez les guillemets ; » une fenêtre s'ouvre.",
    ],
)
def test_a_semicolon_stays_behind_the_quotation_that_it_follows(heard):
    place = Place(source='Click "Settings"; a window opens.', source_language="en")
    text = " ".join(write(split(heard), "fr", place).text.split())
    assert text == "Cliquez sur « Paramètres » ; une fenêtre s'ouvre."
