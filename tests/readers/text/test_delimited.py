import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearingdx.errors import InputError
from bearingdx.readers import channel
from bearingdx.readers.channel import NotARecordingError
from bearingdx.readers.text import delimited
from bearingdx.readers.text.delimited import read_channels
from tests.readers.text_variants import TEXT_VARIANTS

X, Y = np.random.default_rng(0).normal(size=(2, 400)).round(4)
FS = 12_800
ROWS = [f"{i / FS:.7f},{x:.4f},{y:.4f}" for i, (x, y) in enumerate(zip(X, Y, strict=True))]
ONE = [f"{x:.4f}" for x in X]
TWO = [row.partition(",")[2] for row in ROWS]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def changed(rows, index, row):
    return [*rows[:index], row, *rows[index + 1 :]]


@pytest.mark.parametrize("variant", TEXT_VARIANTS)
def test_every_variant_gives_the_same_samples(variant, tmp_path):
    (found,) = read_channels(TEXT_VARIANTS[variant](tmp_path, X, FS))
    np.testing.assert_array_equal(found.signal, X)
    assert (found.fs, found.problem) == (None if variant.endswith("no rate") else FS, None)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ([], [("1", None), ("2", None)]),
        (["0,1"], [("1", None), ("2", None)]),
        (["Pump 3, weekly round", "", "DE,NDE"], [("DE", None), ("NDE", None)]),
        (["# DE [g],NDE (mm/s)"], [("DE", "g"), ("NDE", "mm/s")]),
        (["DE,NDE", "g,mV", "-------"], [("DE", "g"), ("NDE", "mV")]),
        (["Unit: m/s²", "DE,NDE"], [("DE", "m/s2"), ("NDE", "m/s2")]),
        (["fs,rpm", "12800,1797", "DE,NDE"], [("DE", None), ("NDE", None)]),
        (["Sample rate,12800", "Gain,10"], [("1", None), ("2", None)]),
    ],
)
def test_names_and_units_come_from_the_rows_above_the_table(read, header, expected):
    found = read(*header, *TWO)
    assert [(c.name, c.unit) for c in found] == expected
    np.testing.assert_array_equal([c.signal for c in found], [X, Y])


def test_names_that_hold_spaces_head_columns_parted_by_spaces(read):
    found = read("Time (s)   Drive end (g)   Fan end", *(r.replace(",", "  ") for r in ROWS))
    assert [(c.name, c.fs) for c in found] == [("Drive end", FS), ("Fan end", FS)]


def test_header_rows_are_not_taken_for_labelled_samples(read):
    (found,) = read("Gain,10", "Sample rate,8000", "site,accel", *(f"pump,{x}" for x in ONE))
    np.testing.assert_array_equal(found.signal, X)
    assert found.fs == 8000


@pytest.mark.parametrize("row", [0, 1, 150, 399])
@pytest.mark.parametrize("cell", ["NaN", "inf", "lost", "#N/A", "", "1e999", "0.1.2"])
def test_a_bad_cell_is_named_with_its_line_and_spares_the_other_channel(read, row, cell):
    a, b = read("time,a,b", *changed(ROWS, row, f"{row / FS:.7f},{X[row]},{cell}"))
    np.testing.assert_array_equal(a.signal, X)
    assert a.problem is None
    assert f"{repr(cell) if cell else 'an empty cell'} at line {row + 2}," in b.problem


@pytest.mark.parametrize("row", [1, 399])
@pytest.mark.parametrize("cell", ["nan", "#N/A", "#DIV/0!", "lost", "---", "*****"])
def test_a_bad_cell_in_a_single_column_is_not_skipped(read, row, cell):
    (found,) = read("accel", *changed(ONE, row, cell))
    assert f"at line {row + 2}," in found.problem


@pytest.mark.parametrize(("rows", "hole"), [(ONE, ""), (ONE, '""'), (TWO, ",")])
def test_an_empty_row_that_may_be_a_lost_sample_is_named(read, rows, hole):
    assert "is empty at line 8" in read(*changed(rows, 7, hole))[0].problem


def test_an_overload_in_the_first_row_is_no_heading(read):
    assert "'OVER' at line 2" in read("accel", "OVER", *ONE)[0].problem


def test_lines_are_counted_through_blanks_comments_and_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 500)
    with pytest.raises(InputError, match="a gap at line 304"):
        read("time,a,b", "", *ROWS[:9], "# note", *ROWS[9:300], *ROWS[301:])


@pytest.mark.parametrize(
    ("lines", "end", "message"),
    [
        ([*ROWS, "0.03125"], "", "truncated: line 401 has 1 cell where"),
        ([*ROWS[:-1], ROWS[-1][:-2]], "", "truncated: line 400 ends in"),
        (changed(ROWS, 0, "0.0,0.5"), "\n", "line 1 has 2 cells"),
        (["time,a,b", *changed(ROWS, 0, ",0.5,0.5")], "\n", "an empty cell at line 2"),
        (["time,a,b", *changed(ROWS, 0, "about 0,0.5,0.5")], "\n", "'about 0' at line 2"),
        (["time,a,b", *(row.replace(",", " s,", 1) for row in ROWS)], "\n", "0 s' at line 2"),
        (changed(ROWS, 300, ROWS[300] + ",7"), "\n", "line 301 has 4 cells"),
        (["time,a,b", *ROWS, "time,a,b", *ROWS], "\n", "'time' at line 402"),
        (["12,5", "3,25", "7,125"], "\n", "'12,5' at line 1 could be one number or two"),
        (["a\tb", "987\t1", "1,234\t2", "15\t1"], "\n", "1,234 at line 3 could be a whole"),
        ([row.replace(".", ",") for row in TWO], "\n", "commas both between"),
        (["Sample rate: 12,800 Hz", *TWO], "\n", "could mean 12800 or 12.8"),
        (["25600", "400", *ONE], "\n", "25600 at line 1 dwarfs the samples"),
        ([f"{i / 2},{abs(x)}" for i, x in enumerate(X)], "\n", "may be a spectrum"),
        (["Type: FFT", *TWO], "\n", "is a spectrum"),
        (["Hz,g", *(f"{i / 2},{abs(x)}" for i, x in enumerate(X))], "\n", "is a spectrum"),
        ([",".join(ONE * 3)] * 3, "\n", "more than 1,024 columns"),
        ([",".join(ONE * 30)] * 3, "\n", "more than 1,024 columns"),
        ([], "", "is empty"),
        (["", " "], "\n", "is empty"),
        (["time,accel"], "\n", "header but no rows"),
        (["Sample rate: 25600 Hz", "DE,NDE"], "\n", "header but no rows"),
    ],
)
def test_damage_and_doubt_are_named(read, tmp_path, lines, end, message):
    with pytest.raises(InputError, match=message) as caught:
        read(*lines, end=end)
    assert str(caught.value).startswith(str(tmp_path / "a.csv"))
    assert not isinstance(caught.value, NotARecordingError)


@pytest.mark.parametrize(
    "text",
    [
        "Bearing 2 was changed on 3 May, after 400 hours.\nIt ran at 1797 rpm.",
        "Notes\n\nThe vibration was high, time to look.\n12\nAsk Ann.",
        "# Vibration data\n\nRecorded in 2024.",
        '{"fs": 12000,\n "files": [1, 2, 3]}',
        "[.ShellClassInfo]\nIconIndex=3",
        "file,label,load\na.csv,inner,1\nb.csv,outer,2",
    ],
)
def test_other_text_is_not_a_recording(read, text):
    with pytest.raises(NotARecordingError):
        read(text)


def test_an_open_quote_in_a_text_column_loses_no_rows(read):
    rows = [f"{x},ok" for x in ONE]
    (found,) = read(*changed(changed(rows, 300, f'{X[300]},"a'), 305, f'{X[305]},b"'))
    np.testing.assert_array_equal(found.signal, X)


def test_thousands_separators_beside_decimals_are_read(read):
    (found,) = read("a", *(f'"{x * 1000:,.1f}"' for x in X))
    np.testing.assert_allclose(found.signal, X * 1000)


def test_a_row_longer_than_a_block_reads_whole(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 5000)
    (found,) = read(";".join(["DE", *ONE * 30]).replace(".", ","))
    np.testing.assert_array_equal(found.signal, np.tile(X, 30))
    assert found.name == "DE"


def test_too_many_values_are_refused_before_parsing(read, monkeypatch):
    monkeypatch.setattr(channel, "MAX_SAMPLES", 1000)
    monkeypatch.setattr(delimited, "_parse", None)
    with pytest.raises(InputError, match="1,200 values"):
        read(*ROWS)


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    contents = {n: write(folder, X[:120], FS).read_bytes() for n, write in TEXT_VARIANTS.items()}
    return folder / "damaged.csv", contents


def usable(path, content):
    path.write_bytes(content)
    try:
        return [found for found in read_channels(path) if not found.problem]
    except InputError as error:
        if not str(error).startswith(f"{path}: "):
            raise
        return []


@seeded
@given(variant=st.sampled_from(list(TEXT_VARIANTS)), kept=st.integers(0, 1000))
def test_a_truncated_file_is_refused_or_gives_its_first_samples(exports, variant, kept):
    path, contents = exports
    for found in usable(path, contents[variant][: len(contents[variant]) * kept // 1000]):
        # A last number of no fixed length may be cut without a trace.
        np.testing.assert_array_equal(found.signal[:-1], X[: len(found.signal) - 1])


@seeded
@given(
    variant=st.sampled_from(list(TEXT_VARIANTS)),
    place=st.integers(0, 999),
    junk=st.binary(min_size=1, max_size=3),
)
def test_a_garbled_file_is_refused_or_right_away_from_the_damage(exports, variant, place, junk):
    path, contents = exports
    content = contents[variant]
    at = len(content) * place // 1000
    found = usable(path, content[:at] + junk + content[at + len(junk) :])
    # Digits changed into other digits cannot be noticed, and may span two cells.
    assert not found or min(np.isin(X[:120], c.signal, invert=True).sum() for c in found) <= 2


@pytest.mark.parametrize(
    ("folder", "options", "names"),
    [
        ("ims", {}, ["1", "2", "3", "4"]),
        (
            "xjtu_sy",
            {"delimiter": ",", "skiprows": 1},
            ["Horizontal_vibration_signals", "Vertical_vibration_signals"],
        ),
    ],
)
def test_public_data_reads_as_numpy_reads_it(folder, options, names):
    if not os.environ.get("BEARINGDX_TEST_DATA"):
        pytest.skip(f"set BEARINGDX_TEST_DATA to a folder that holds {folder}/")
    root = Path(os.environ["BEARINGDX_TEST_DATA"]) / folder
    paths = [path for path in root.rglob("[0-9]*.*") if path.is_file()]
    assert paths
    for path in paths:
        found = read_channels(path)
        assert [(c.name, c.fs, c.problem) for c in found] == [(n, None, None) for n in names]
        np.testing.assert_array_equal([c.signal for c in found], np.loadtxt(path, **options).T)
