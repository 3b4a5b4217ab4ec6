import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from vmdpy import VMD

from bearingdx import InputError, vmd
from tests import naive

TONES = (0.02, 0.13, 0.31)


def tones(n):
    return np.cos(2 * np.pi * np.outer(TONES, np.arange(n) + 0.5)) * [[1.0], [0.6], [0.3]]


def noisy(n, seed=0):
    return tones(n).sum(axis=0) + np.random.default_rng(seed).normal(0.1, 0.2, n)


@pytest.mark.parametrize("n", [8, 255, 256, 1009, 20_001])
@pytest.mark.parametrize("tau", [0.0, 0.3])
def test_matches_the_textbook_complex_fft_version(n, tau):
    modes, centres, _ = naive.vmd(noisy(n), 4, 800, tau=tau, max_iter=30)
    result = vmd(noisy(n), 4, 800, tau=tau, tol=0, max_iter=30)
    assert_allclose(result.modes, modes, atol=1e-10)
    assert_allclose(result.frequencies, centres, atol=1e-12)
    assert (result.iterations, result.converged) == (30, False)


@pytest.mark.parametrize(("init", "centres"), [("zero", [0, 0, 0]), ([0.4, 0.01, 0.2],) * 2])
def test_starts_from_the_centres_asked_for_and_sorts_the_modes(init, centres):
    modes, _, _ = naive.vmd(noisy(300), 3, 500, max_iter=3, centres=centres)
    assert_allclose(vmd(noisy(300), 3, 500, tol=0, max_iter=3, init=init).modes, modes, atol=1e-10)


@pytest.mark.parametrize("tol", [1e-3, 1e-7, 1e-10])
def test_stops_at_the_sweep_where_the_textbook_rule_does(tol):
    result = vmd(noisy(500), 3, 1000, tol=tol)
    assert result.converged
    assert result.iterations == naive.vmd(noisy(500), 3, 1000, tol=tol)[2]


@pytest.mark.parametrize(("n_modes", "alpha", "tau"), [(3, 2000, 0), (6, 400, 0), (3, 1000, 0.1)])
def test_matches_vmdpy_at_equal_sweeps(n_modes, alpha, tau):
    x = noisy(512)
    theirs, _, centres = VMD(x, alpha, tau, n_modes, 0, 1, 1e-9)
    # vmdpy returns its last iterate but one, and adds a spurious Nyquist component.
    ours = vmd(x, n_modes, alpha, tau=tau, tol=0, max_iter=len(centres) - 1)
    difference = ours.modes - theirs[np.argsort(centres[-1])]
    nyquist = (-1.0) ** np.arange(x.size)
    difference -= np.outer(difference @ nyquist / x.size, nyquist)
    assert np.abs(difference).max() < 1e-5 * np.abs(x).max()
    assert_allclose(ours.frequencies, np.sort(centres[-1]), atol=1e-9)


def test_recovers_known_tones():
    result = vmd(tones(1000).sum(axis=0), 3, 2000)
    assert_allclose(result.frequencies, TONES, atol=1e-4)
    assert_allclose(result.modes, tones(1000), atol=1e-2)


@pytest.mark.parametrize("n", [2048, 300_000])
def test_float32_stays_float32_and_agrees_with_float64(n):
    single = vmd(noisy(n).astype(np.float32), 3, 2000, tol=0, max_iter=40)
    double = vmd(noisy(n), 3, 2000, tol=0, max_iter=40)
    assert single.modes.dtype == single.residual.dtype == single.frequencies.dtype == np.float32
    assert_allclose(single.modes, double.modes, atol=2e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("workers", [1, 3])
def test_a_batch_equals_its_items_run_alone(dtype, workers):
    batch = np.array([[noisy(3001, 5 * i + j) for j in range(5)] for i in range(3)], dtype)
    result = vmd(batch, 4, 700, workers=workers)
    assert result.modes.shape == (3, 5, 4, 3001)
    assert len(np.unique(result.iterations)) > 1
    for index in np.ndindex(3, 5):
        alone = vmd(batch[index], 4, 700)
        assert_array_equal(result.modes[index], alone.modes)
        assert result.iterations[index] == alone.iterations


@pytest.mark.parametrize(
    ("dtype", "gain"),
    [
        (np.float64, 9.81),
        (np.float64, 1e-200),
        (np.float64, 1e200),
        (np.float32, 1e-30),
        (np.float32, 1e30),
    ],
)
def test_the_unit_does_not_matter(dtype, gain):
    x = noisy(700).astype(dtype)
    plain, scaled = vmd(x, 3, 1500), vmd(x * dtype(gain), 3, 1500)
    assert scaled.iterations == plain.iterations
    assert_allclose(scaled.modes / dtype(gain), plain.modes, atol=200 * np.finfo(dtype).eps)


@pytest.mark.parametrize("level", [0.0, -3.7])
@pytest.mark.parametrize("init", ["uniform", "zero"])
@pytest.mark.parametrize("n", [1, 2, 101])
def test_a_constant_lies_in_the_lowest_mode(level, init, n):
    result = vmd(np.full(n, level), 3, 2000, init=init)
    assert_allclose(result.modes[0], level)
    assert not result.modes[1:].any()
    assert result.converged
    assert np.isfinite(result.frequencies).all()


@given(
    arrays(np.float32, st.integers(1, 70), elements=st.floats(-(2.0**60), 2.0**60, width=32)),
    st.integers(1, 6),
    st.floats(1, 1e5),
    st.sampled_from([0.0, 0.2]),
)
def test_any_finite_signal_is_the_sum_of_sorted_modes_and_residual(x, n_modes, alpha, tau):
    result = vmd(x, n_modes, alpha, tau=tau, max_iter=50)
    slack = 1e-5 * float(np.abs(x).max()) + 1e-40
    assert_allclose(result.modes.sum(axis=0) + result.residual, x, atol=slack)
    assert (np.diff(result.frequencies) >= 0).all()
    assert 0 <= result.frequencies[0] <= result.frequencies[-1] <= 0.5


def test_takes_lists_integers_and_views_and_leaves_them_alone():
    counts = np.rint(noisy(400) * 1000).astype(np.int16)
    expected = vmd(counts[::2].astype(float), 2, 500).modes
    frozen = counts.astype(">f8")
    frozen.flags.writeable = False
    for x in (counts[::2], counts[::2].tolist(), frozen[::2]):
        assert_array_equal(vmd(x, 2, 500).modes, expected)


def test_memory_is_a_small_multiple_of_the_output_whatever_the_sweeps():
    x = noisy(100_000)
    vmd(x[:10], 2, 100)  # Compiling allocates too.
    tracemalloc.start()
    result = vmd(x, 8, 2000, tol=0, max_iter=60)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.modes.nbytes < peak < 2 * result.modes.nbytes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": [[1, 2], [3, np.nan]]}, r"NaN or infinity, first at x\[1, 1\]"),
        ({"x": [1, np.inf]}, "NaN or infinity"),
        ({"x": []}, "non-empty"),
        ({"x": 3.0}, "non-empty"),
        ({"x": [1j, 2]}, "real numbers"),
        ({"x": np.ma.masked_equal([1, 2], 2)}, "masked"),
        ({"x": np.tile([1.0, 1, 1, -1, -1, -1], 9) * 1.7e308}, "overflow"),
        ({"n_modes": 0}, "n_modes must be a whole number from 1"),
        ({"n_modes": 2.5}, "n_modes"),
        ({"n_modes": 10**9}, "n_modes"),
        ({"alpha": 0}, "alpha"),
        ({"alpha": -1}, "alpha"),
        ({"alpha": np.nan}, "alpha"),
        ({"tau": -0.1}, "tau"),
        ({"tau": 5}, "tau"),
        ({"tol": -1}, "tol"),
        ({"max_iter": 0}, "max_iter"),
        ({"workers": 0}, "workers"),
        ({"init": "unifrom"}, "did you mean uniform"),
        ({"init": [0.1]}, "2 centres"),
        ({"init": [0.1, 300]}, "cycles per sample"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        vmd(**{"x": noisy(50), "n_modes": 2, "alpha": 100, **change})
