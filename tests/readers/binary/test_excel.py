import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearingdx.errors import InputError
from bearingdx.readers.binary import workbook_size
from bearingdx.readers.binary.excel import read_channels
from bearingdx.readers.channel import NotARecordingError
from tests.readers.text_variants import WORKBOOK_VARIANTS

X, Y = np.random.default_rng(0).normal(size=(2, 300)).round(4)
FS = 12_800


def workbook(folder, corner=(1, 1), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for i, row in enumerate(rows, corner[0]):
            for j, value in enumerate(row, corner[1]):
                sheet.cell(i, j, value)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


@pytest.mark.parametrize("variant", WORKBOOK_VARIANTS)
def test_every_variant_gives_the_same_samples(variant, tmp_path):
    (found,) = read_channels(WORKBOOK_VARIANTS[variant](tmp_path, X, FS))
    np.testing.assert_array_equal(found.signal, X)
    assert (found.fs, found.problem) == (None if variant.endswith("no rate") else FS, None)


def test_several_sheets_name_their_channels(tmp_path):
    found = read_channels(workbook(tmp_path, Fan=zip(X), Pump=[("x", "y"), *np.c_[Y, X]]))
    assert [c.name for c in found] == ["Fan", "Pump/x", "Pump/y"]
    np.testing.assert_array_equal([c.signal for c in found], [X, Y, X])


def test_a_sheet_of_settings_or_a_spectrum_does_not_spoil_the_waveform(tmp_path):
    spectrum = [("Frequency", "Peak"), *enumerate(abs(Y))]
    about = [("Sample rate", FS), *((f"Setting {chr(65 + i)}", i * i % 7) for i in range(12))]
    (found,) = read_channels(workbook(tmp_path, About=about, Wave=zip(X), FFT=spectrum))
    np.testing.assert_array_equal(found.signal, X)
    assert found.fs == FS


def test_date_cells_give_the_rate(tmp_path):
    stamps = [datetime(2024, 2, 3, 10) + timedelta(milliseconds=2 * i) for i in range(len(X))]
    assert read_channels(workbook(tmp_path, Data=zip(stamps, X, strict=True)))[0].fs == 500


@pytest.mark.parametrize("cell", [None, "OVER", "#DIV/0!"])
def test_a_bad_cell_is_named_by_its_row_in_the_sheet(tmp_path, cell):
    rows = [("a", "b"), *np.c_[X, Y][:280], (0.5, cell), (0.1, 0.2)]
    a, b = read_channels(workbook(tmp_path, (4, 3), Data=rows))
    assert a.problem is None
    assert "at row 285 of sheet 'Data'" in b.problem


def test_notes_are_no_recording_but_a_bare_header_is_a_damaged_one(tmp_path):
    with pytest.raises(NotARecordingError):
        read_channels(workbook(tmp_path, Notes=[("Ask", "Ann")]))
    with pytest.raises(InputError, match="header but no rows"):
        read_channels(workbook(tmp_path, Notes=[("Ask", "Ann")], Data=[("time", "accel")]))


@pytest.mark.parametrize("variant", ["xlsx", "ods"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, variant):
    monkeypatch.setattr(workbook_size, "MAX_UNPACKED_BYTES", 20_000)
    with pytest.raises(InputError, match="unpacks to"):
        read_channels(WORKBOOK_VARIANTS[variant](tmp_path, X, FS))


def test_a_far_flung_cell_is_refused_before_the_sheet_is_spread_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="1,000,000 rows by 16,384 columns"):
        read_channels(tmp_path / "a.xlsx")


def repeat_in_ods(folder, old, new):
    with (
        zipfile.ZipFile(WORKBOOK_VARIANTS["ods"](folder, X, FS)) as source,
        zipfile.ZipFile(folder / "b.ods", "w") as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).decode().replace(old, new, 1))
    return folder / "b.ods"


def test_repeated_cells_count_towards_the_limit_unless_they_are_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_size, "MAX_CELLS", 10_000)
    many = (
        '<table:table-row table:number-rows-repeated="1000">'
        '<table:table-cell table:number-columns-repeated="90" '
    )
    padded = repeat_in_ods(tmp_path, "</table:table>", f"{many}/></table:table-row></table:table>")
    np.testing.assert_array_equal(read_channels(padded)[0].signal, X)
    with pytest.raises(InputError, match="1,300 rows by 91 columns"):
        read_channels(repeat_in_ods(tmp_path, "<table:table-row><table:table-cell ", many))


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    kinds = ("xlsx", "xls", "ods")
    return folder, {k: WORKBOOK_VARIANTS[k](folder, X[:60], FS).read_bytes() for k in kinds}


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    kind=st.sampled_from(["xlsx", "xls", "ods"]),
    place=st.integers(0, 999),
    junk=st.none() | st.binary(min_size=1, max_size=3),
)
def test_a_truncated_or_garbled_workbook_is_refused_or_right(books, kind, place, junk):
    folder, contents = books
    content, path = contents[kind], folder / "damaged"
    at = len(content) * place // 1000
    path.write_bytes(content[:at] + (junk + content[at + len(junk) :] if junk else b""))
    try:
        found = [c for c in read_channels(path) if not c.problem]
    except InputError as error:
        if not str(error).startswith(f"{path}: "):
            raise
    else:
        # The old format has no checksum, so a changed number cannot be noticed.
        wrong = [np.isin(X[:60], c.signal, invert=True).sum() for c in found]
        assert min(wrong, default=0) <= (2 if kind == "xls" and junk else 0)
