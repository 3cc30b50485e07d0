import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.text import to_cell
from workbench.corpus.labels import clean
from workbench.corpus.sources import find_sources

CLEAN = "path,speaker,sex,session\ns/a.wav,007,f,9\ns/é.wav,NA,m,10\n"
EXPECTED = [
    ("s/a.wav", {"speaker": "007", "sex": "f", "session": "9"}),
    ("s/é.wav", {"speaker": "NA", "sex": "m", "session": "10"}),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "s").mkdir()
    for name, _ in EXPECTED:
        (folder / name).touch()
    return folder


def found(path):
    result = find_sources([path], need_speaker=True)
    entries = [(entry.path.removeprefix(f"{path.parent}/"), entry.labels) for entry in result.entries]
    return entries, [remark.cause for remark in result.skipped]


def read(folder, text, encoding="utf-8"):
    (folder / "list.csv").write_bytes(text.encode(encoding))
    return found(folder / "list.csv")


SAVED = {
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "padded": CLEAN.replace(",", " ,\u00a0"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "File,made in May\n\n,,\n" + CLEAN.replace("\n", ",,\r\n,,,\r\n") + "Total,,,19\nChecked twice\n",
    "headers": CLEAN.replace("path,speaker,sex", "File name,Speaker ,gender"),
    "values": CLEAN.replace(",f,9", ",Female,9.0").replace(",m,", ",M.,"),
    "joined": CLEAN.replace("s/é", "path,speaker,sex,session\n# second part\ns/é"),
    "backslashes": CLEAN.replace("s/", ".\\s\\"),
    "moved": CLEAN.replace("s/", "C:\\Users\\x\\corpus\\s\\"),
    "case and accents": CLEAN.replace("s/a.wav", "S/A.WAV").replace("é", "e\u0301"),
    "no extension": CLEAN.replace(".wav", ""),
    "listed twice": CLEAN + "s/a.wav,007,f,9\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_manifest_as_people_save_it(folder, way):
    assert read(folder, SAVED[way]) == (EXPECTED, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_and_absolute_paths(folder, encoding):
    assert read(folder, CLEAN.replace("s/", f"{folder}/s/"), encoding) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Bjørn"), ("cp1250", "Jiří"), ("cp1251", "Саша"), ("shift_jis", "田中")]
)
def test_an_older_encoding_is_refused_where_it_could_be_misread(folder, encoding, name):
    assert read(folder, "path,speaker\r\ns/a.wav,Ann\r\n", encoding) == ([("s/a.wav", {"speaker": "Ann"})], [])
    entries, (cause,) = read(folder, f"path,speaker\r\ns/a.wav,{name}\r\n", encoding)
    assert entries == []
    assert "line 2 of list.csv is not Unicode" in cause


labels = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("\",;\n\t='#"), min_size=1).filter(
    clean
)


@given(labels, labels, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_text_stays_that_text(folder, speaker, note, delimiter, encoding):
    with (folder / "any.csv").open("w", encoding=encoding, newline="") as file:
        rows = [["speaker", "path", "My note"], [to_cell(speaker), "s/a.wav", to_cell(note)]]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert found(folder / "any.csv") == ([("s/a.wav", {"speaker": clean(speaker), "My note": clean(note)})], [])


@given(st.binary(max_size=40), st.integers(0, len(CLEAN)))
def test_damage_is_never_passed_over_whole(folder, junk, at):
    (folder / "junk.csv").write_bytes(CLEAN.encode()[:at] + junk + CLEAN.encode()[at:])
    assert any(found(folder / "junk.csv"))


def test_a_workbook_reads_as_it_is_shown(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the corpus"])
    sheet = book.create_sheet()
    for row in [
        ["Corpus"],
        [],
        [None, "Path", "Speaker", "Session"],
        [None, "s/a.wav", 7, 9.0],
        [None, "s/é.wav", None, 10],
    ]:
        sheet.append(row)
    sheet["C4"].number_format = "000"
    sheet.merge_cells("C4:C5")
    book.save(folder / "list.xlsx")
    entries, skipped = found(folder / "list.xlsx")
    assert [labels for _, labels in entries] == [{"speaker": "007", "session": session} for session in ("9", "10")]
    assert skipped == []


@pytest.mark.parametrize(
    ("old", "new", "kept", "cause"),
    [
        (",f,", ",2,", 1, "row 2: the sex is “2”"),
        ("007", "", 1, "row 2: it names no speaker"),
        (",9", ",9,extra", 1, "row 2: it has 5 cells"),
        ("s/a.wav", "s/b.wav", 1, "no such file"),
        ("s/a.wav", "s/é.wav", 1, "listed again with other labels"),
        (",9", ',"9', 0, "row 2 has a quotation mark"),
        ("sex", "Speaker", 0, "two columns"),
        ("speaker", "who", 0, "no “speaker” column"),
        ("path", "where", 0, "“path” and “speaker”"),
    ],
)
def test_faults_name_their_cause(folder, old, new, kept, cause):
    entries, (skipped,) = read(folder, CLEAN.replace(old, new))
    assert len(entries) == kept
    assert cause in skipped


def test_a_second_name_for_a_label_stays_a_label_of_its_own(folder):
    ((_, labels),), _ = read(folder, "speaker_name,path,speaker\nAnn,s/a.wav,1\n")
    assert labels == {"speaker_name": "Ann", "speaker": "1"}
