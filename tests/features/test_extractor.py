import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from bearingdx import BankFeatures, InputError
from bearingdx.decomposition.bank import make_bank
from bearingdx.decomposition.options import VmdOptions
from bearingdx.features.extractor import Extractor
from bearingdx.features.options import DecomposeOptions, FeatureOptions
from bearingdx.features.time_domain import TimeDomain
from tests import naive

WINDOWS = np.random.default_rng(0).standard_t(3, (5, 300)) + 0.3
QUICK = {"population": 3, "iterations": 2, "n_modes": (2, 3)}


def extractor(**options):
    return Extractor(
        make_bank([(3, 200), (5, 900)]), VmdOptions(), DecomposeOptions(), FeatureOptions(**options)
    )


def test_the_nine_statistics_match_plain_loops():
    measured = TimeDomain().measure(WINDOWS)
    assert tuple(measured) == TimeDomain().names == tuple(naive.time_domain(WINDOWS[0]))
    for row, window in enumerate(WINDOWS):
        assert {name: values[row] for name, values in measured.items()} == pytest.approx(
            naive.time_domain(window)
        )


def test_columns_are_named_and_match_the_plain_version_of_the_whole_chain():
    columns = extractor(log_scale=False).columns(WINDOWS)
    assert len(columns) == 18
    for row, window in enumerate(WINDOWS):
        for name, expected in naive.gjo_statistics(window, 5, 900).items():
            assert columns[f"k5_a900_{name}"][row] == pytest.approx(expected, rel=2e-3)


def test_logarithms_and_exclusions():
    plain = extractor(log_scale=False).columns(-WINDOWS)
    logged = extractor(exclude=["peak"]).columns(-WINDOWS)
    np.testing.assert_allclose(np.exp(logged["k3_a200_log_mean"]), np.abs(plain["k3_a200_mean"]))
    assert len(logged) == 16
    assert "k3_a200_log_peak" not in logged


def test_a_batch_of_several_chunks_equals_its_windows_alone():
    windows = np.random.default_rng(1).normal(size=(7, 20_000))
    np.testing.assert_array_equal(extractor()(windows), [extractor()(w[None])[0] for w in windows])


@pytest.mark.parametrize("offset", [-0.3, 9.81])
def test_the_sensors_offset_changes_no_feature(offset):
    np.testing.assert_allclose(extractor()(WINDOWS + offset), extractor()(WINDOWS), atol=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"optimise": {"populaton": 2}}, "did you mean population"),
        ({"features": {"exclude": ["meen"]}}, "did you mean mean"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_the_transformers_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        BankFeatures(**options).fit(WINDOWS, list("aabbb"))


def test_silence_gives_finite_features():
    assert np.isfinite(extractor()(np.zeros((1, 128)))).all()


def test_the_transformer_works_in_a_cross_validated_pipeline():
    rng = np.random.default_rng(0)
    windows = np.vstack([rng.normal(size=(20, 256)), rng.standard_t(2, (20, 256))])
    labels = ["smooth"] * 20 + ["spiky"] * 20
    features = BankFeatures(optimise=QUICK, random_state=np.int64(1))
    assert (
        cross_val_score(
            make_pipeline(features, StandardScaler(), SVC()), windows, labels, cv=2
        ).min()
        > 0.9
    )
    table = features.set_output(transform="pandas").fit_transform(windows, labels)
    assert table.columns[4] == f"{features.bank_[0]}_log_rms"


@parametrize_with_checks([BankFeatures(optimise=QUICK)])
def test_the_transformer_passes_scikit_learns_checks(estimator, check):
    check(estimator)
