from pathlib import Path

import numpy as np
import pytest

from bearingdx.errors import InputError
from bearingdx.readers.columns import Column, channels_from_columns
from bearingdx.readers.facts import Facts

N = 5000
ROWS = np.arange(N)
X = np.random.default_rng(0).normal(size=N)


def channels(*columns, fs=None):
    return channels_from_columns(Path("a.csv"), [Column(*c) for c in columns], Facts(fs=fs))


def printed(values, form):
    return np.array([float(form % value) for value in values])


@pytest.mark.parametrize(
    ("heading", "name", "unit"),
    [
        ("accel [g]", "accel", "g"),
        ("acc_g", "acc", "g"),
        ("Speed (mm/s)", "Speed", "mm/s"),
        ("Mic [Pa]", "Mic", "Pa"),
        ("Motor (DE)", "Motor (DE)", None),
        ("DE_V", "DE_V", None),
        ("X105_DE_time", "X105_DE_time", None),
        ("f", "f", None),
    ],
)
def test_units_are_taken_out_of_names(heading, name, unit):
    assert [(c.name, c.unit) for c in channels((heading, X))] == [(name, unit)]


@pytest.mark.parametrize("fs", [1000, 10_240, 12_000, 25_600, 48_828])
@pytest.mark.parametrize("form", ["%.4f", "%.6f", "%g", "%.18e"])
@pytest.mark.parametrize("start", [0, 0.95])
def test_printed_times_give_the_round_rate(fs, form, start):
    assert channels(("Time (s)", printed(start + ROWS / fs, form)), ("a", X))[0].fs == fs


@pytest.mark.parametrize(
    ("axis", "fs"),
    [
        (("time_ms", ROWS / 12.8), 12_800),
        (("Zeit", ROWS * 50, "µs"), 20_000),
        ((None, ROWS / 12_800), 12_800),
        (("t", (ROWS / 12_000).astype(np.float32)), 12_000),
        (("timestamp", 1.7e9 + ROWS / 12_000), 12_000),
        (("time_ns", 1_700_000_000 * 10**9 + ROWS * 78_125), 12_800),
        ((None, np.datetime64("2024-01-01", "us") + ROWS * 10**6 // 12_000), 12_000),
        (("stamp", np.datetime64("2024-01-01", "s") + ROWS // 1000), None),
        (("time", ROWS / 12.8), None),
        (("time [h]", ROWS / 12_800), None),
        (("index", ROWS / 12_800), None),
        ((None, ROWS), None),
        (("Unnamed: 0", ROWS.astype(np.uint16)), None),
    ],
)
def test_an_axis_is_no_channel_and_gives_a_rate_only_in_a_known_unit(axis, fs):
    assert [(c.name, c.fs) for c in channels(axis, (None, X))] == [("1", fs)]


@pytest.mark.parametrize("name", ["time [s]", None])
@pytest.mark.parametrize("fs", [1000, 12_000])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS + (ROWS >= 700), "a gap at row 701"),
        (ROWS + 9000 * (ROWS >= 700), "a gap at row 701"),
        (ROWS - 5 * (ROWS >= 700), "backwards at row 701"),
        (ROWS - (ROWS >= 700), "repeats a value at row 701"),
        (np.where(ROWS == 700, np.nan, ROWS), "no usable value at row 701"),
        (ROWS + 0.2 * (ROWS % 2), "uneven steps"),
        (ROWS + 0.02 * np.maximum(ROWS - 2500, 0), "uneven steps"),
    ],
)
def test_faults_of_time_are_named_with_their_row(name, fs, rows, message):
    with pytest.raises(InputError, match=rf"^a\.csv: .*{message}"):
        channels((name, printed(rows / fs, "%.6f")), ("a", X))


@pytest.mark.parametrize("axis", ["Frequency", "f [Hz]", "Order", "X (Hz)"])
def test_a_spectrum_is_refused(axis):
    with pytest.raises(InputError, match="is a spectrum"):
        channels((axis, ROWS * 0.5), ("Amplitude", np.abs(X)))


def test_speed_rate_and_label_columns_are_not_signals():
    (found,) = channels(
        ("a", X), ("Speed [Hz]", 25 + X / 1e6), ("label", ROWS % 3), ("fs", np.full(N, 8000))
    )
    assert (found.name, found.fs, round(found.rpm)) == ("a", 8000, 1500)


def test_constant_and_label_like_columns_keep_their_position_but_cannot_be_used():
    flat, steps, signal = channels((None, np.ones(N)), (None, ROWS // 2000), (None, X))
    assert "constant" in flat.problem
    assert "label" in steps.problem
    assert (signal.name, signal.problem) == ("3", None)


@pytest.mark.parametrize("signal", [np.sin(ROWS / 900), ROWS % 100, np.round(X), X + ROWS / 100])
def test_slow_saw_toothed_coarse_and_drifting_signals_are_signals(signal):
    assert [c.problem for c in channels((None, signal))] == [None]


def test_each_signal_takes_the_time_column_of_its_length():
    found = channels(("a", X), ("b", X[:900]), ("time", ROWS[:900] / 2000), ("A", X[:50]))
    assert [(c.name, c.fs) for c in found] == [("a 1", None), ("b", 2000), ("A 3", None)]


def test_a_time_column_must_agree_with_the_stated_rate():
    with pytest.raises(InputError, match="12000 Hz, but its time column gives 8000 Hz"):
        channels(("time", ROWS / 8000), ("a", X), fs=12_000)


def test_a_time_column_alone_is_no_recording():
    with pytest.raises(InputError, match="holds no signal"):
        channels((None, ROWS / 8000))


@pytest.mark.parametrize("start", [978_125, 999_961, 900_100])
def test_the_microseconds_of_a_clock_may_restart_but_not_skip(start):
    counts = printed((start + ROWS * 1e6 / 25_600) % 1e6 // 1, "%.5g")
    (found,) = channels((None, counts), (None, X))
    assert np.array_equal(found.signal, X)
    with pytest.raises(InputError, match="a gap at row 2901"):
        channels((None, np.delete(counts, 2900)), (None, X[1:]))
