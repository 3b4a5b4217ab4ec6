import csv

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bearingdx import InputError
from bearingdx.bearing.geometry import Geometry
from bearingdx.datasets.manifest import ManifestRow, format_manifest, read_manifest, tidy

CLEAN = (
    'file,label,fs,rpm,bearing_id,geometry\na/1.csv,Außenring,25600,1797.5,B1,"9,7.94,39.04,0"\n'
)
ROW = ManifestRow(
    "a/1.csv",
    "Außenring",
    fs=25600,
    rpm=1797.5,
    bearing_id="B1",
    orders=Geometry(9, 7.94, 39.04).orders(),
)


def rows(tmp_path, content):
    (tmp_path / "manifest.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_manifest(tmp_path / "manifest.csv")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(",fs,", ",Sample rate (kS/s),").replace("25600", "25.6"),
        CLEAN.replace("geometry", "geometry,condition").replace('0"', '0",#N/A'),
        CLEAN.encode("cp1252"),
        f"Pump test, March\n\n{CLEAN},,,,,\n\n",
        CLEAN.replace("a/1", ".\\a\\1"),
        "sep=;\nLabel;File Name;Sampling rate (kHz);Speed [rpm];Bearing ID;Geometry;Notes;\n"
        " Außenring ;a/1.csv;25,6;1797,5;B1;9/7,94/39,04;loud, rough;\n",
        "FILE\tCLASS\tFS\tRPM\tBEARING\tGEOMETRY\n"
        "a/1.csv\tAußenring\t25.6 kHz\t1797.5\tB1\t9 7.94 39.04",
    ],
)
def test_a_manifest_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    assert list(rows(tmp_path, content).values()) == [ROW]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,kind\na,b\n", "no header with the columns file and label"),
        ("file,lable\na,b\n", "no column label"),
        ("file,label,label\na,b,c\n", "two columns named label"),
        ("file,label,bearng_id\na,b,c\n", "rename it, to bearing_id"),
        ("file,label,fs\n\na,b,fast\n", "line 3: fs must be such as 25600 or 25.6 kHz, got 'fast'"),
        ("file,label,fs\na,b,-1\n", "line 2: fs must be"),
        ("file,label,fs\na,b,25.6\n", "line 2: fs must be"),
        ("file;label;fs\na;b;25.600\n", "line 2: .*could mean 25600 or 25.6"),
        ("file,label\n,b\n", "line 2: names no file"),
        ("file,label\na,inner, outer\n", "line 2: has more cells"),
        ("file,label,use\na,b,maybe\n", "line 2: use must be yes or no"),
        ("file,label,geometry\na,b,9 39.04 7.94\n", "line 2: a geometry must be"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"manifest.csv.*{message}"):
        rows(tmp_path, content)


@given(st.text("=+-@'\",;. a01é轴", min_size=1, max_size=6).map(tidy).filter(bool))
@example("007")
@example("1.10")
@example("-")
def test_a_draft_reads_back_and_holds_nothing_that_a_spreadsheet_changes(tmp_path_factory, label):
    row = ManifestRow("=a.csv", label)
    text = format_manifest([row], {row.file: "9 samples, 12000 Hz"})
    _, cells = csv.reader(text.splitlines())
    assert not any(cell.startswith((*"=+-@", "007", "1.10")) for cell in cells)
    assert rows(tmp_path_factory.getbasetemp(), text) == {2: row}
