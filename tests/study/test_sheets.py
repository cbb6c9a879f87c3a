import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.study.productivity import Timing
from dictate.study.sheets import Sitting, read_sheet, write_sheet

HEADER = "subject;mode;words;dictation_s;correction_s;typing_s;wer\n"


@pytest.mark.parametrize(
    "text",
    [
        "subject,mode,words,dictation_s,correction_s,typing_s,wer\nZoé,dictation,1200,2400.5,600.125,,11.5",
        "Essai de mai\n\n" + HEADER.upper() + "Zoé;Dictation;1 200;2\u202f400,5;600,125;;11,5 %\n;;;;;;",
        HEADER + "Zoé;dictation;1.200;2.400,5;600,125;-;11,500\nTotal;;1.200;;;;",
        HEADER + "Zoé;dictation;1,200;2,400.5 s;600.125;n/a;1.15E+1",
    ],
)
def test_a_sheet_as_people_save_it(write, text):
    assert read_sheet(write("t.csv", text)) == [
        Sitting("Zoé", "dictation", Timing(1200, 2400.5, 600.125, 0, 11.5))
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A;speech;600;1200;600;;12", "mode is 'speech'"),
        ("Sumit;;600;1200;600;;12", "mode is ''"),
        (";dictation;600;1200;600;;12", "subject is empty"),
        ("A;dictation;0;1200;600;;12", "words is empty or zero"),
        ("A;dictation;600;20:00;600;;12", "dictation_s is '20:00'"),
        ("A;dictation;600;1200;-5;;12", "correction_s is '-5'"),
        ("A;dictation;600;1,200;600;;12", "could be 1.2 or 1200"),
        ("A;dictation;600;1200;600;;120", "from 0 to 100"),
        ("A;keyboard;600;;;;", "typing_s is empty"),
        ("A;keyboard;600;100;;1500;", "has a dictation_s"),
    ],
)
def test_a_bad_row_is_named_by_its_line(write, refusal, row, cause):
    message = refusal("report", write("t.csv", f"{HEADER}B;keyboard;600;;;1500;\n\n{row}\n"))
    assert "line 4" in message and cause in message


hundredths = st.integers(1, 10_000).map(lambda number: number / 100)


@given(
    st.builds(Timing, st.integers(1, 10**6), hundredths, hundredths, hundredths, hundredths), st.booleans()
)
def test_an_export_reads_back(tmp_path_factory, timing, workbook):
    path = tmp_path_factory.getbasetemp() / ("export.xlsx" if workbook else "export.csv")
    write_sheet(path, sittings := [Sitting("=A1", "dictation", timing)])
    assert read_sheet(path) == sittings
