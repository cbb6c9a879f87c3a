import pytest

from dictate.documents.document import read
from dictate.errors import InputError
from tests.documents.roundtrip import document, sources, translate

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
SDL = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'


def xliff(units, attributes="", doctype=""):
    return (
        f"{HEAD}{doctype}"
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" {attributes + " " * bool(attributes)}'
        f'version="1.2"><file source-language="en" target-language="fr">\n<body>{units}</body>'
        "</file></xliff>\n"
    )


def test_none_of_an_old_target_survives(tmp_path):
    unit = (
        '<trans-unit id="a"><source><x id="1"/> / <x id="2"/> imported</source>{}<note>Count'
        "</note></trans-unit>"
    )
    found = document(
        tmp_path, "a.xlf", xliff(unit.format('<target><x id="1"/> / <x id="2"/> importés</target>'))
    )
    assert (found.source_language, found.target_language, found.segments[0].notes) == ("en", "fr", ("Count",))
    new = '<target state="translated">Sur <x id="2"/>, <x id="1"/></target>'
    assert translate(found, "Sur ⟦2/⟧, ⟦1/⟧").read_text() == xliff(unit.format(new))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_spaces_encoding_and_line_ends_are_kept(tmp_path, encoding):
    def saved(target):
        marked = '<mrk mtype="seg" mid="1">A\u00a0b.</mrk> <mrk mtype="seg" mid="2">C\td.</mrk>'
        text = xliff(f'<trans-unit id="a"><source/><seg-source>{marked}</seg-source>{target}</trans-unit>')
        return text.replace("UTF-8", encoding.removesuffix("-sig")).replace("\n", "\r\n").encode(encoding)

    found = document(tmp_path, "a.xlf", saved(""))
    assert sources(found) == ["A\u00a0b.", "C\td."]
    target = '<mrk mtype="seg" mid="1">É\u00a0!</mrk> <mrk mtype="seg" mid="2">F\tg.</mrk>'
    assert translate(found, "É\u00a0!", "F\tg.").read_bytes() == saved(
        f'<target state="translated">{target}</target>'
    )


def test_locked_units_and_other_suggestions_are_left(tmp_path):
    units = (
        '<group translate="no"><trans-unit id="a"><source>Brand</source></trans-unit></group>'
        '<trans-unit id="a"><source>Yes</source><alt-trans><target>Ja</target></alt-trans></trans-unit>'
    )
    found = document(tmp_path, "a.xlf", xliff(units))
    assert [(s.id, s.locked, s.target) for s in found.segments] == [("a", True, ""), ("a~2", False, "")]
    new = units.replace("<alt-", '<target state="needs-review-translation">Oui</target><alt-')
    assert translate(found, "Marque", "Oui\x07", confirmed=False).read_text() == xliff(new)


def test_overlapping_and_mangled_tags_still_give_xml(tmp_path):
    source = '<bpt id="1">[b]</bpt>A <g id="2">b<ept id="1">[/b]</ept> c</g>'
    found = document(tmp_path, "a.xlf", xliff(f'<trans-unit id="a"><source>{source}</source></trans-unit>'))
    assert sources(found) == ["⟦1/⟧A ⟦2⟧b⟦3/⟧ c⟦/2⟧"]
    again = read(translate(found, "⟦/2⟧⟦1/⟧x ⟦2⟧y⟦2⟧ ⟦8/⟧z⟦3/⟧"))
    assert again.segments[0].target == "⟦1/⟧x ⟦2⟧y z⟦3/⟧⟦/2⟧"


def test_trados(tmp_path):
    def unit(target, status):
        locked = '<mrk mtype="seg" mid="2">Two.</mrk>'
        return (
            '<trans-unit id="u"><source>One. Two.</source><seg-source>'
            '<mrk mtype="seg" mid="1_x0020_a">One.</mrk> '
            f'{locked}</seg-source><target><mrk mtype="seg" mid="1_x0020_a">{target}</mrk> {locked}</target>'
            f'<sdl:seg-defs><sdl:seg id="1 a" {status}/><sdl:seg id="2" locked="true"/>'
            "</sdl:seg-defs></trans-unit>"
        )

    found = document(
        tmp_path, "a.sdlxliff", xliff(unit("Une.", 'conf="Draft" origin="tm" percent="80"'), SDL)
    )
    assert [(s.status, s.locked) for s in found.segments] == [("draft", False), ("draft", True)]
    expected = xliff(unit("Un.", 'conf="Translated" origin="interactive"'), SDL)
    assert translate(found, "Un.", "Deux.").read_text() == expected


def test_memoq(tmp_path):
    units = (
        '<trans-unit id="1" mq:status="NotStarted"><source>One</source><target/></trans-unit>'
        '<trans-unit id="2" mq:status="Proofread" mq:locked="locked"><source>Two</source></trans-unit>'
    )
    found = document(tmp_path, "a.mqxliff", xliff(units, 'xmlns:mq="MQXliff"'))
    new = units.replace("NotStarted", "ManuallyConfirmed").replace("<target/>", "<target>Un</target>")
    assert translate(found, "Un", "Deux").read_text() == xliff(new, 'xmlns:mq="MQXliff"')


def test_version_2(tmp_path):
    found = document(
        tmp_path,
        "a.xlf",
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en">'
        '<file id="f"><unit id="u">'
        '<notes><note>Hint</note></notes><segment><source>A <pc id="1">b</pc><ph id="2"/>. '
        "</source></segment>"
        '<ignorable><source><sm id="m" translate="no"/></source></ignorable><segment>'
        "<source>C.</source></segment>"
        '<ignorable><source><em startRef="m"/></source></ignorable><segment><source>D.</source></segment>'
        "</unit></file></xliff>",
    )
    again = read(translate(found, "⟦1⟧Bé⟦/1⟧ a⟦2/⟧.", "Cé."))
    assert (again.target_language, again.segments[0].notes) == ("fr", ("Hint",))
    assert [(s.target, s.status, s.locked) for s in again.segments] == [
        ("⟦1⟧Bé⟦/1⟧ a⟦2/⟧. ", "confirmed", False),
        ("", "new", True),
        ("", "new", False),
    ]


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "own.txt").write_text("PRIVATE")
    doctype = f'<!DOCTYPE xliff [<!ENTITY a SYSTEM "{(tmp_path / "own.txt").as_uri()}"><!ENTITY b "INNER">]>'
    unit = '<trans-unit id="a"><source>See &a; and &b;.</source></trans-unit>'
    found = document(tmp_path, "a.xlf", xliff(unit, doctype=doctype))
    assert sources(found) == ["See ⟦1/⟧ and ⟦2/⟧."]
    assert ">Voir &a; et &b;.</target>" in translate(found, "Voir ⟦1/⟧ et ⟦2/⟧.").read_text()


@pytest.mark.parametrize(
    "content",
    [
        xliff("")[:-20],
        "<tmx/>",
        xliff(f'<trans-unit id="a"><source>{"<g>" * 1500}x{"</g>" * 1500}</source></trans-unit>'),
    ],
    ids=["truncated", "mislabelled", "deep"],
)
def test_bad_files_are_named(tmp_path, content):
    with pytest.raises(InputError, match=r"bad\.xlf"):
        document(tmp_path, "bad.xlf", content)
