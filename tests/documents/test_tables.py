import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.errors import InputError
from dictate.tables import read_table, write_table

ROWS = [("1", '"Go," he said; twice.'), ("2", '"Été"')]


def cells(path):
    return [(row["id"], row["source"]) for row in read_table(path, ["id", "source"])]


@pytest.mark.parametrize(
    "text",
    [
        'id\tsource\n1\t"Go," he said; twice.\n2\t"Été"\n',
        'id\tsource\n1\t"""Go,"" he said; twice."\n2\t"""Été"""',
        'My list, final\n\nSource ; ID;\n"""Go,"" he said; twice.";1;\n;;\n"""Été""";2;\n',
        'sep=,\r\n"id", "source"\r\n1, """Go,"" he said; twice."\r\nid,source\r\n2,"""Été"""\r\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert cells(tmp_path / "a.csv") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\n1,a\n", "no column 'source'"),
        ("", "no column 'id'"),
        ("id,source\n\n1,a,b\n", "line 3: more cells"),
        ('id,source\n1,"a\n2,b\n', "never closed"),
        ("id,source,Source\n", "two columns"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        cells(tmp_path / "a.csv")


def test_a_workbook_with_a_cover_sheet_and_percentages(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "ID", "Source"], [None, 1, 0.125]):
        sheet.append(row)
    sheet["C4"].number_format = "0.0%"
    book.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx") == [("1", "12.5%")]


def test_text_never_becomes_a_formula(tmp_path):
    for name in ("a.csv", "a.xlsx"):
        write_table(tmp_path / name, [("=1+1", -2, "@x")])
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "'=1+1,-2,'@x\n"
    assert [cell.data_type for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active[1]] == [
        "s",
        "n",
        "s",
    ]


@given(st.sampled_from(["csv", "tsv", "xlsx"]), st.text("aé=-'\",;\t\n ").map(str.strip))
def test_what_is_written_reads_back(tmp_path_factory, suffix, text):
    path = tmp_path_factory.mktemp("any") / f"a.{suffix}"
    write_table(path, [("id", "source"), (1, text)])
    assert cells(path) == [("1", text)]


def test_a_workbook_with_entities_is_refused(tmp_path):
    write_table(tmp_path / "a.xlsx", [("id", "source")])
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"<worksheet ", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet ')
            )
    with pytest.raises(InputError, match="not a readable workbook"):
        cells(tmp_path / "b.xlsx")
