"""The features of the CSADBO and CHBA papers and of the baselines, from window to table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingdx import BankFeatures
from bearingdx.decomposition.bank import make_bank
from bearingdx.decomposition.options import SELECTIONS, VmdOptions
from bearingdx.features.extractor import Extractor
from bearingdx.features.group_energies import GroupEnergies
from bearingdx.features.moments_entropies import MomentsEntropies
from bearingdx.features.options import STATISTICS, DecomposeOptions, FeatureOptions
from bearingdx.features.table import FeatureTable
from tests import naive

WINDOWS = np.random.default_rng(0).standard_t(3, (3, 310)) + 2
every_pair = pytest.mark.parametrize(
    "decompose",
    [DecomposeOptions(selection=a(), statistics=b()) for a in SELECTIONS for b in STATISTICS],
    ids=lambda each: f"{each.selection.name} {each.statistics.name}",
)


def extractor(selection, statistics, bank=((5, 900),)):
    parts = DecomposeOptions(selection={"name": selection}, statistics={"name": statistics})
    return Extractor(make_bank(bank), VmdOptions(offset=0), parts, FeatureOptions(log_scale=False))


def test_the_eight_statistics_of_a_sine():
    measured = MomentsEntropies(3, 1).measure(2 * np.sin(2 * np.pi * np.arange(4000) / 400))
    names = "rms variance peak energy skewness kurtosis envelope_entropy permutation_entropy"
    assert list(measured) == list(MomentsEntropies(3, 1).names) == names.split()
    # It rises for half of the time and falls for the rest, apart from its turns.
    assert measured.pop("permutation_entropy") == pytest.approx(np.log(2), abs=0.04)
    expected = [np.sqrt(2), 2, 2, 8000, 0, 1.5, np.log(4000)]
    assert list(measured.values()) == pytest.approx(expected, abs=1e-9)


def test_the_csadbo_chain_matches_the_plain_version():
    columns = extractor("least-entropy", "moments-entropies").columns(WINDOWS)
    for row, window in enumerate(WINDOWS):
        for name, expected in naive.csadbo_statistics(window, 5, 900).items():
            assert columns[f"k5_a900_{name}"][row] == pytest.approx(expected, rel=2e-3, abs=1e-4)


def test_the_chba_chain_matches_the_plain_version():
    rows = extractor("greatest-gise", "group-energies", [(6, 900), (5, 300)])(WINDOWS)
    expected = [
        np.hstack([naive.chba_energies(window, *setting, 100) for setting in ((5, 300), (6, 900))])
        for window in WINDOWS
    ]
    np.testing.assert_allclose(rows, np.vstack(expected), rtol=2e-3)


def test_systematic_groups_interleave_and_sequential_ones_follow_each_other():
    x = np.sqrt([1, 2, 4, 8, 16, 32, 64])
    for grouping, expected in (("systematic", [21, 42]), ("sequential", [7, 56])):
        assert GroupEnergies(3, grouping).measure(x)["energy"][:, 0] == pytest.approx(expected)


@given(st.integers(4, 50), st.integers(1, 200), st.sampled_from(["systematic", "sequential"]))
def test_the_groups_share_out_the_energy_of_the_samples_they_cover(size, n, grouping):
    x = np.random.default_rng(n).normal(size=(2, n))
    energies = GroupEnergies(size, grouping).measure(x)["energy"]
    covered = x[:, : n // size * size or n]
    np.testing.assert_allclose(energies.sum(axis=(1, 2)), (covered**2).sum(axis=1))


def test_without_a_bank_the_waveform_is_the_window_less_its_offset():
    raw = extractor("greatest-gise", "waveform", bank=())
    assert list(raw.columns(WINDOWS)) == ["raw_samples"]
    np.testing.assert_allclose(raw(WINDOWS), WINDOWS - WINDOWS.mean(1, keepdims=True), atol=1e-5)


@every_pair
def test_any_parts_combine_and_survive_parquet(decompose, tmp_path):
    extract = Extractor(make_bank([(4, 200), (4, 900)]), VmdOptions(), decompose, FeatureOptions())
    windows = pd.DataFrame({"recording": "a", "start": [0, 5, 9], "label": "x", "block": "b"})
    FeatureTable.of_windows(windows, extract.columns(WINDOWS)).write(tmp_path / "table")
    table = FeatureTable.read(tmp_path / "table")
    alone = [extract(window[None]) for window in WINDOWS]
    np.testing.assert_array_equal(table.features, np.vstack(alone))
    assert table.identity.start.tolist() == np.repeat([0, 5, 9], len(alone[0])).tolist()
    assert table.windows.start.tolist() == [0, 5, 9]
    assert np.isfinite(extract(np.zeros((1, 128)))).all()


@every_pair
def test_the_transformer_gives_one_named_row_per_window(decompose):
    search = {"population": 2, "iterations": 1, "n_modes": (4, 4), "alpha": (900, 900)}
    features = BankFeatures(optimise=search, decompose=decompose).set_output(transform="pandas")
    table = features.fit_transform(WINDOWS, list("aab"))
    assert len(table) == 3
    assert table.columns.is_unique
