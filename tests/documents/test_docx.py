import io
import zipfile

import pytest
from lxml import etree

from dictate import safefile
from dictate.documents.document import read
from dictate.errors import InputError
from tests.documents.roundtrip import document, sources, translate

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SPACES = f'xmlns:w="{W}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml."


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def table(content):
    return f"<w:tbl><w:tr><w:tc>{content}</w:tc></w:tr></w:tbl>"


def field(instruction, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{x}"/></w:r>' for x in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(shown)}{end}"


def docx(body, **others):
    out = io.BytesIO()
    types = "".join(f'<Override PartName="/word/{n}.xml" ContentType="{TYPE}{n}+xml"/>' for n in others)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f"<Types>{types}</Types>")
        archive.writestr("word/document.xml", f"<w:document {SPACES}><w:body>{body}</w:body></w:document>")
        for name, content in others.items():
            archive.writestr(f"word/{name}.xml", f"<w:part {SPACES}>{content}</w:part>")
    return out.getvalue()


def select(path, query):
    root = etree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))
    return root.xpath(query, namespaces={"w": W})


def test_runs_links_and_bookmarks(tmp_path):
    body = paragraph(
        '<w:pPr><w:jc w:val="center"/></w:pPr>',
        run("A ve"),
        '<w:proofErr/><w:bookmarkStart w:id="0"/>',
        run("ry ", '<w:lang w:val="en-GB"/>'),
        run("big", "<w:b/>"),
        '<w:bookmarkEnd w:id="0"/>',
        run(" "),
        f'<w:hyperlink w:anchor="x">{run("link", "<w:u/>")}</w:hyperlink>',
        run("."),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        run(" "),
        run("All in italics. Both of them.", "<w:i/>"),
    )
    found = document(tmp_path, "a.docx", docx(body))
    assert sources(found) == ["A very ⟦1⟧big⟦/1⟧ ⟦2⟧link⟦/2⟧.⟦3/⟧", "All in italics.", "Both of them."]
    assert found.segments[0].legend == ("⟦1⟧ bold", "⟦2⟧ link", "⟦3/⟧ footnote")
    targets = ["Un ⟦2⟧lien⟦/2⟧ très ⟦1⟧grand⟦/1⟧⟦3/⟧.", "Tout en <italique>."]
    out = translate(found, *targets)
    assert sources(read(out)) == ["Un ⟦1⟧lien⟦/1⟧ très ⟦2⟧grand⟦/2⟧⟦3/⟧.", targets[1], "Both of them."]
    assert select(out, "//w:r[w:rPr/w:b]/w:t/text()") == ["grand"]
    assert select(out, "//w:hyperlink[@w:anchor='x']/w:r[w:rPr/w:u]/w:t/text()") == ["lien"]
    assert select(out, "//w:r[w:rPr/w:i]/w:t/text()") == ["Tout en <italique>. Both of them."]
    assert select(out, "count(//w:p/*[1]/w:jc | //w:bookmarkStart[following::w:bookmarkEnd])") == 2


def test_tables_headers_notes_and_fields(tmp_path):
    content = docx(
        table(
            paragraph(run("Outer")) + table(paragraph(run("See "), field("HYPERLINK x", "this"), run(".")))
        ),
        header=paragraph(run("Page "), field("PAGE", "1")),
        footnotes=paragraph("<w:r><w:footnoteRef/></w:r>", run(" A note.")),
    )
    found = document(tmp_path, "a.docx", content)
    assert sources(found) == ["Outer", "See ⟦1⟧this⟦/1⟧.", "A note.", "Page ⟦1/⟧"]
    targets = ["Dehors", "Voir ⟦1⟧ceci⟦/1⟧.", "Une note.", "⟦1/⟧e page"]
    out = translate(found, *targets)
    assert sources(read(out)) == targets
    assert select(out, "//w:tbl//w:tbl//@w:fldCharType") == ["begin", "separate", "end"]


def test_a_text_box_is_translated_once_for_both_its_copies(tmp_path):
    box = f"<w:txbxContent>{paragraph(run('Boxed'))}</w:txbxContent>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<mc:AlternateContent>{copies}</mc:AlternateContent>"
    found = document(tmp_path, "a.docx", docx(paragraph(f"<w:r>{drawing}</w:r>", run("Beside"))))
    assert sources(found) == ["⟦1/⟧Beside", "Boxed"]
    assert select(translate(found, "À côté", "Encadré"), "//w:t/text()") == ["Encadré", "Encadré", "À côté"]


def test_formatting_that_crosses_a_sentence_end(tmp_path):
    found = document(
        tmp_path, "a.docx", docx(paragraph(run("One "), run("two. Three", "<w:b/>"), run(" four.")))
    )
    assert sources(found) == ["One ⟦1/⟧two.", "Three⟦1/⟧ four."]
    out = translate(found, "Un deux.", "Trois quatre.")
    assert select(out, "//w:r[w:rPr/w:b]/w:t/text()") == ["deux. Trois"]


def test_oversized_and_truncated_archives_are_refused(tmp_path, monkeypatch):
    content = docx(paragraph(run("x" * 2**21)))
    with pytest.raises(InputError, match=r"cut\.docx is truncated"):
        document(tmp_path, "cut.docx", content[:-100])
    monkeypatch.setattr(safefile, "MAX_PART_MB", 1)
    with pytest.raises(InputError, match=r"big\.docx unpacks to more than the limit"):
        document(tmp_path, "big.docx", content)
