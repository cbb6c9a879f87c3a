import json

import pytest

from dictate.cli import main
from dictate.documents.document import read
from dictate.documents.model import Limit
from dictate.errors import InputError
from dictate.resources.checks import Checker
from dictate.resources.checks.terms import defined_in
from dictate.resources.glossary import Term
from dictate.resources.resources import Resources
from dictate.workbench.jobfile import JobInfo
from dictate.workbench.opening import open_job


@pytest.fixture
def checker():
    resources = Resources.throwaway("en", "fr")
    resources.glossary.add(
        [Term("safety valve", "soupape de sûreté"), Term("valve", "vanne"), Term("horse", "cheval")]
    )
    resources.glossary.add([Term("Supplier", "Fournisseur"), Term("", "mail", forbidden=True)])
    return Checker(resources)


@pytest.mark.parametrize(
    ("source", "target", "kinds"),
    [
        ("It costs $1,250.50.", "Cela coûte 1\u00a0250,50\u00a0$.", []),
        ("We sold 15 cars.", "Nous avons vendu quinze voitures.", []),
        ("Come at 7.55am or 3pm.", "Venez à 07h55 ou à 15 h.", []),
        ("Get version 1.2.3.", "Prenez la version 1.2.3.", []),
        ("We sold 15 cars.", "Nous avons vendu 50 voitures.", ["numbers"] * 2),
        ("Take 1,500 mg.", "Prenez 1,500 mg.", ["numbers"] * 2),
        ("It is -5 outside.", "Il fait 5 dehors.", ["numbers"]),
        ("A ⟦1⟧b⟦/1⟧.", "Un ⟦1⟧b.", ["tags"]),
        ("A ⟦1⟧b⟦/1⟧.", "Un ⟦/1⟧b⟦1⟧.", ["tags"]),
        ("Hi {name}, %d left", "Salut {nom}, reste %d", ["tags"] * 2),
        ("%s of %d", "%2$d de %1$s", []),
        ("Up 5% since May.", "Plus 5 % depuis mai.", []),
        ("Two safety valves.", "Deux soupapes de sûreté.", []),
        ("The horses ran.", "Les chevaux ont couru.", []),
        ("The valve leaks.", "Le robinet fuit.", ["terms"]),
        ("The dog.", "Le le chien.", ["doubled"]),
        ("We get up.", "Nous nous levons.", []),
        ("The dog, here.", "Le  chien ,ici .", ["spacing"] * 2),
        ("Who?", "Qui?", ["spacing"]),
        ("A ⟦1/⟧ b", "Un ⟦1/⟧ b", []),
        ("The dog.", " ", ["untranslated"]),
        ("The dog.", "The dog.", ["untranslated"]),
        ("Paris", "Paris", []),
        ("Pay (net) now.", "Payez (net maintenant.", ["brackets"]),
        ("Pay (net) now.", "Payez net maintenant.", ["brackets"]),
        ("a) Pay now.", "a) Payez.", []),
        ('He said "go".', "Il dit «\u00a0pars.", ["brackets"]),
        ('He said "go."', "Il dit «\u00a0pars\u00a0».", []),
        ('"We left early.', "«\u00a0Nous sommes partis tôt.", []),
        ('A 5" screen.', "Un écran de 5 pouces.", []),
        ("The dog sleeps.", "Le chien dort", ["punctuation"]),
        ("Getting started", "Premiers pas.", ["punctuation"]),
        ("Is it late?", "Il est tard.", ["punctuation"]),
        ("Pens and so on", "Des stylos, etc.", []),
        ("Pay (net).", "Payez (net) fermé la parenthèse.", ["spoken"]),
        ("Yes, sir.", "Oui virgule monsieur.", ["spoken"]),
        ("Add one comma.", "Ajoutez cette seule virgule.", []),
        ("He sleeps.", "Il dort point.", ["spoken"]),
        ("He sleeps.", "Il dort. Segment suivant.", ["spoken"]),
        ("Read what follows.", "Lisez la phrase suivante.", []),
        ("That is a good remark.", "C’est un bon point.", []),
        ("It passed the plan.", "Il a approuvé euh le plan.", ["spoken"]),
        ("Your file.", "Votre, votre dossier.", ["doubled"]),
        ("The end of the day.", "La fin de la de la journée.", ["doubled"]),
        ("See https://a.org/x now.", "Voyez le site.", ["addresses"]),
        ("See https://a.org/x.", "Voyez https://a.org/x.", []),
        ("Write to jo@a.com.", "Écrivez à jo@a.com.fr.", ["addresses"] * 2),
        ("See clause 12.3(b).", "Voir l’article 12.3 b).", []),
        ("See clause 12.3(b).", "Voir l’article 12.3(d).", ["numbers"]),
        ("Ask the Supplier.", "Demandez au fournisseur.", ["case"]),
        ("Ask any supplier.", "Demandez à tout Fournisseur.", ["case"]),
        ("Ask any supplier.", "Demandez à tout fournisseur.", []),
        ("Send emails.", "Envoyez des mails.", ["forbidden"]),
    ],
)
def test_findings(checker, source, target, kinds):
    assert [finding.kind for finding in checker.check(source, target)] == kinds


def test_a_term_that_the_document_defines_keeps_its_capital(checker):
    defined = defined_in("It binds Ann (“Seller”).", "Il lie Ann (le « Vendeur »).")
    target = "Le ⟦1⟧vendeur⟦/1⟧ paie."
    (finding,) = checker.check("The ⟦1⟧Seller⟦/1⟧ pays.", target, defined=defined)
    assert (finding.kind, target[slice(*finding.locate(target))]) == ("case", "vendeur")


@pytest.mark.parametrize(
    ("target", "limit", "seconds", "messages"),
    [
        ("Enregistrer", Limit(10), None, ["The translation has 11 characters, and the limit is 10."]),
        ("Été passé", Limit(10, "byte"), None, ["The translation has 12 bytes, and the limit is 10."]),
        ("Enregistrer", Limit(80, "pixel"), None, []),
        ("Un deux trois quatre", Limit(12, per_line=True), 1.0, []),
        (
            "- Oui⟦1/⟧- Non pas du tout",
            Limit(12, per_line=True),
            None,
            ["A line has 17 characters, and the limit is 12."],
        ),
        ("Un deux trois quatre", None, 0.5, ["Too fast to read: 20 characters in 0.5 s, where 10 fit."]),
    ],
)
def test_length(checker, target, limit, seconds, messages):
    findings = checker.check("Save", target, limit=limit, seconds=seconds)
    assert [finding.message for finding in findings if finding.kind == "length"] == messages


def test_spelling(checker, home):
    (home / "dictionaries").mkdir()
    (home / "dictionaries/fr.aff").write_text("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n")
    (home / "dictionaries/fr.dic").write_text("3\nvoit\nété/S\naujourd'hui\n", "utf-8")
    assert checker.warm()
    findings = checker.check("Anansi sees summers.", "Aujourd’hui Anansi voit étés, étéz.")
    assert [finding.message for finding in findings] == ["“étéz” is not in the dictionary."]


def findings(capsys, *words):
    assert main(["check", *map(str, words), "--json"]) == 0
    return [(line["id"], line["kind"]) for line in map(json.loads, capsys.readouterr().out.splitlines())]


def test_a_bilingual_file(tmp_path, capsys):
    entries = [
        ("", "Open", "Vula"),
        ("", "Open", "Kuvuliwe"),
        ('msgctxt "door"\n', "Open", "Vulekile"),
        ("", "Go", ""),
    ]
    (tmp_path / "a.po").write_text("".join(f'{c}msgid "{s}"\nmsgstr "{t}"\n\n' for c, s, t in entries))
    expected = [("1", "consistency"), ("2", "consistency"), ("4", "untranslated")]
    assert findings(capsys, tmp_path / "a.po", "--to", "zu") == expected


def test_a_job(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("One. Two.")
    assert main(["check", str(tmp_path / "a.txt")]) == 1
    assert "has no job" in capsys.readouterr().err
    open_job(read(tmp_path / "a.txt"), JobInfo("a.txt", "en", "fr"))[0].close()
    assert findings(capsys, tmp_path / "a.txt") == [("1", "untranslated"), ("2", "untranslated")]


def test_a_dictionary_in_an_old_encoding_rejects_letters_that_it_cannot_hold(checker, home):
    (home / "dictionaries").mkdir()
    (home / "dictionaries/fr.aff").write_text("SET ISO8859-1\n")
    (home / "dictionaries/fr.dic").write_text("1\nété\n", "latin-1")
    assert checker.warm() and checker.is_word("été") and not checker.is_word("łódź")


def test_a_file_that_is_no_dictionary_is_refused(checker, home):
    (home / "dictionaries").mkdir()
    (home / "dictionaries/fr.aff").write_text("SET UTF-8\n")
    (home / "dictionaries/fr.dic").write_text("<html>Not found</html>\n")
    with pytest.raises(InputError, match="not a Hunspell dictionary"):
        checker.warm()
