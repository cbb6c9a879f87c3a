import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.documents.document import read
from dictate.errors import InputError
from tests.documents.roundtrip import document, sources, translate

PO = r"""msgid ""
msgstr ""
"Language: fr_CA\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

#. A verb
#, fuzzy
#| msgid "Opens"
msgctxt "menu"
msgid "Open"
msgstr "Ouvré"

#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#, c-format
msgid ""
"Say \"%s\" "
"%d times\n"
msgstr ""

#, fuzzy
#~ msgid "Old"
#~ msgstr "Vieux"

msgid "Done"
msgstr "Fini"
"""


def accepted(path):
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    return subprocess.run(["msgfmt", "--check-format", "-o", path.with_suffix(".mo"), path]).returncode == 0


def test_plurals_contexts_and_status(tmp_path):
    found = document(tmp_path, "a.po", PO)
    assert sources(found) == ["Open", "%d file", "%d files", 'Say "%s" %d times\n', "Done"]
    assert [segment.status for segment in found.segments] == ["draft", "new", "new", "new", "confirmed"]
    assert (found.target_language, found.segments[0].notes) == ("fr-CA", ("Context: menu", "A verb"))
    out = translate(found, "Ouvrir", "%d fichier", "%d fichiers", 'Dire %2$d fois "%1$s"', "Fini")
    assert out.read_text() == (
        PO.replace('#, fuzzy\n#| msgid "Opens"\n', "")
        .replace("Ouvré", "Ouvrir")
        .replace('[0] ""', '[0] "%d fichier"')
        .replace('[1] ""', '[1] "%d fichiers"')
        .replace('times\\n"\nmsgstr ""', 'times\\n"\n' + r'msgstr "Dire %2$d fois \"%1$s\"\n"')
    )
    assert accepted(out)


def test_what_gettext_would_refuse_is_marked_fuzzy(tmp_path):
    out = translate(document(tmp_path, "a.po", PO), "", "%d fichier", "", "Dire %d fois %s")
    assert [segment.status for segment in read(out).segments][1:4] == ["draft", "new", "draft"]
    assert accepted(out)


@pytest.mark.parametrize(("target", "charset"), [("Ouvrié", "ISO-8859-1"), ("Œuvre", "UTF-8")])
def test_a_declared_encoding_is_kept_while_it_can_be(tmp_path, target, charset):
    found = document(tmp_path, "a.po", PO.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    assert found.segments[0].target == "Ouvré"
    out = translate(found, target)
    assert f"charset={charset}" in out.read_text(charset)
    assert read(out).segments[0].target == target


@given(st.text('a é"\\\n\t%#', min_size=1).map("x{}x".format))
def test_any_translation_reads_back(tmp_path_factory, text):
    found = document(tmp_path_factory.mktemp("any"), "a.po", PO)
    assert read(translate(found, text)).segments[0].target == text


@pytest.mark.parametrize("end", ['"Say', 'msgid "Done"\n'])
def test_a_truncated_catalogue(tmp_path, end):
    with pytest.raises(InputError, match=r"a\.po, line \d+"):
        document(tmp_path, "a.po", PO[: PO.index(end) + len(end)])
