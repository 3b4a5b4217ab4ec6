"""Text that would pass for a sound waveform though it is none, and its sound neighbours."""

import numpy as np
import openpyxl
import pytest

from bearingdx.errors import InputError
from bearingdx.readers.front import read_channels

N, FS = 1000, 12_800
ROWS = np.arange(N)
X, Y = np.random.default_rng(0).normal(0, 0.3, (2, N)).round(5)
RATE = f"Sample rate: {FS} Hz"


def table(*columns):
    return [",".join(map(str, row)) for row in zip(*columns, strict=True)]


ONE, TWO, TIMED = table(X), table(X, Y), table(ROWS / FS, X)
SPECTRUM = table(ROWS * 3.125, abs(X))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([RATE, "X,Y", *SPECTRUM], "may be a spectrum"),
        ([RATE, *SPECTRUM], "may be a spectrum"),
        (["X,Y", *SPECTRUM], "may be a spectrum"),
        ([RATE, "index,Y", *table(ROWS, np.hypot(X, Y))], "may be a spectrum"),
        ([RATE, "Bin,dB re 1 g", *table(ROWS, X - 40)], "is a spectrum over 'Bin'"),
        ([RATE, "FFT Magnitude", *table(abs(X))], "is a spectrum"),
        (["12800.0", "1797.0", *ONE], "12800.0 at line 1 dwarfs"),
        (["2", "12800", *ONE], "12800 at line 2 dwarfs"),
        (["12800,1797", *TWO], "12800 at line 1 dwarfs"),
        (["1,1797.5", *TWO], "1797.5 at line 1 dwarfs"),
        ([RATE, "35201,35202", *TWO], "35201 at line 2 dwarfs"),
        ([RATE, "t,acc", *table(ROWS % 100 / FS, X)], "'t' runs backwards at line 103"),
        ([RATE, "Sample,acc", *table(ROWS % 100, X)], "runs backwards at line 103"),
        ([RATE, "Sample,acc", *table((ROWS + 9 * (ROWS > 600)) % 256, X)], "gap at line 604"),
        ([RATE, "sensor,value", *table(["DE", "FE"] * 500, X)], "turns between 'DE', 'FE'"),
        (["No. of samples: 5000", "acc", *ONE], "truncated: it holds 1,000 of the 5,000"),
        (["Points,2000", "t,acc", *TIMED, "# done"], "truncated: it holds 1,000 of the 2,000"),
        (["t,acc", *TIMED, "", "Max,1.2", *TIMED], "'Max' at line 1003"),
    ],
)
def test_what_is_no_sound_waveform_is_refused(read, tmp_path, lines, message):
    with pytest.raises(InputError, match=message) as caught:
        read(*lines)
    assert str(caught.value).startswith(f"{tmp_path / 'a.csv'}: ")


@pytest.mark.parametrize(
    ("header", "axis", "signal"),
    [
        ("index,z", ROWS, 1 + X / 10),
        ("index,z", ROWS, np.clip(1 + 2 * X, 0, 2)),
        ("n,adc", ROWS, np.clip(2048 + X * 4000, 0, 4095).astype(int)),
        ("t,envelope", ROWS / 12.8, abs(X)),
        ("time [s],FFT analyser input", ROWS / FS, X),
        ("Sample,acc", ROWS % 256, X),
        ("site,acc", ["DE"] * N, X),
    ],
)
def test_a_waveform_beside_another_column_reads(read, header, axis, signal):
    (found,) = read(RATE, header, *table(axis, signal))
    np.testing.assert_array_equal(found.signal, signal)
    assert found.problem is None


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (["1,2"], [("1", None), ("2", None)]),
        (["H,V"], [("H", None), ("V", None)]),
        (["Site,North", "V,H"], [("V", None), ("H", None)]),
        (["g,mic"], [("g", None), ("mic", None)]),
        (["g,V"], [("1", "g"), ("2", "V")]),
        (["a,b", "g,furlong"], [("a", "g"), ("b", "furlong")]),
        (["Motor_N,Motor_S"], [("Motor_N", None), ("Motor_S", None)]),
        (["Sensor G,acc_G"], [("Sensor G", None), ("acc", "g")]),
        (["Unit: B", "a,b"], [("a", None), ("b", None)]),
        (["Units: Metric", "a,b"], [("a", None), ("b", None)]),
        (["Units: g", "acc (m/s2 pk),mic (Pa)"], [("acc", "m/s2"), ("mic", "Pa")]),
        (["No. of samples: 1000", "a,b"], [("a", None), ("b", None)]),
        (["Total samples: 2000", "a,b"], [("a", None), ("b", None)]),
    ],
)
def test_headings_are_neither_samples_nor_false_units(read, header, expected):
    found = read(RATE, *header, *TWO)
    assert [(c.name, c.unit) for c in found] == expected
    np.testing.assert_array_equal([c.signal for c in found], [X, Y])


@pytest.mark.parametrize(("time", "scale"), [("millis", 1000), ("seconds", 1)])
def test_a_unit_of_time_may_name_the_time_column(read, time, scale):
    found = read(f"{time},ax", *table(ROWS * scale / 500, X))
    assert [(c.name, c.fs, c.unit) for c in found] == [("ax", 500, None)]


@pytest.mark.parametrize("comment", ["# fs=25600", "# buffer overrun, 512 samples lost"])
@pytest.mark.parametrize("row", [20, 700])
def test_a_comment_amid_untimed_data_is_named(read, comment, row):
    (found,) = read("# fs=12800", *ONE[:row], comment, *ONE[row:])
    assert f"has a comment at line {row + 2}," in found.problem
    assert read("# fs=12800", *ONE, comment)[0].problem is None


def test_an_overload_value_is_a_damaged_sample(read, tmp_path):
    a, b = read("a,b", *TWO[:900], "0.1,9.91E+37", *TWO[900:])
    assert a.problem is None
    assert "'9.91E+37' at line 902" in b.problem
    np.save(tmp_path / "a.npy", np.where(ROWS == 7, -9.9e37, X).astype(np.float32))
    assert "an overload value in 1 of" in read_channels(tmp_path / "a.npy")[0].problem


@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize("rows", [40, N])
@pytest.mark.parametrize(
    ("axes", "footer"), [([ROWS / FS], ["Max,1.2", "RMS,0.3"]), ([], ["Statistics", "RMS: 0.3"])]
)
def test_statistics_below_the_table_are_left_out(read, axes, footer, rows, end):
    lines = table(*axes, [f"{x:.5f}" for x in X])[:rows]
    (found,) = read(RATE, *lines, "", *footer, end=end)
    np.testing.assert_array_equal(found.signal, X[:rows])
    assert found.problem is None


def test_statistics_below_a_sheet_are_left_out(tmp_path):
    book = openpyxl.Workbook()
    for row in [("t", "acc"), *zip(ROWS / FS, X, strict=True), (), ("Max", 1.2)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    np.testing.assert_array_equal(read_channels(tmp_path / "a.xlsx")[0].signal, X)


@pytest.mark.parametrize("line", ["Sample rate: 102.4 kS/sec", "Sample rate (kSamples/s): 102.4"])
def test_samples_per_second_are_read_in_any_spelling(read, line):
    assert read(line, "acc", *ONE)[0].fs == 102_400
