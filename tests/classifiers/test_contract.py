"""What every registered classifier must do."""

import inspect
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

import bearingdx
from bearingdx.classifiers.options import CLASSIFIERS
from bearingdx.model.weights import dump_state, load_state

X, Y = make_blobs(300, 18, centers=4, cluster_std=3, random_state=0)
SMALL = {"epochs": 8, "units": (8,), "batch_size": 32, "learning_rate": 0.05}


def small(options):
    estimator = options().make()
    return estimator.set_params(**{k: v for k, v in SMALL.items() if k in estimator.get_params()})


ESTIMATORS = [*map(small, CLASSIFIERS), bearingdx.ElmClassifier(optimiser="chba", iterations=2)]
each = pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)


def fit(estimator, **options):
    model = clone(estimator).set_params(n_channels=2, **options)
    return model.fit(X[:200], Y[:200], X_val=X[200:250], y_val=Y[200:250])


@parametrize_with_checks(ESTIMATORS)
def test_passes_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("options", CLASSIFIERS)
def test_is_public_and_has_its_registered_defaults(options):
    estimator = options().make()
    signature = inspect.signature(getattr(bearingdx, type(estimator).__name__))
    assert estimator.get_params() == {name: p.default for name, p in signature.parameters.items()}
    assert type(estimator.defaults) is options


@each
def test_learns_and_scores_alike_after_being_stored(estimator):
    model = fit(estimator)
    assert model.score(X[250:], Y[250:]) > 0.9
    loaded = clone(model)
    load_state(loaded, dump_state(model))
    np.testing.assert_allclose(loaded.class_scores(X), model.class_scores(X), atol=1e-9)


@each
def test_two_threads_give_the_bytes_of_one(estimator):
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda seed: fit(estimator, random_state=seed), (0, 1)))
    assert dump_state(together[0]) == dump_state(fit(estimator))
    draws_nothing = isinstance(estimator, bearingdx.ExpertsClassifier)
    assert np.array_equal(*(model.class_scores(X) for model in together)) == draws_nothing


def test_a_waveforms_channel_has_one_scale():
    waves = np.random.default_rng(0).normal(size=(40, 2, 50)) * [[1], [100]] + [[5], [0]]
    model = bearingdx.ElmClassifier(n_channels=2, waveforms=True)
    standard = model.fit(waves.reshape(40, -1), [0, 1] * 20)._prepare(waves.reshape(40, -1))
    shared = {"axis": (0, 2), "keepdims": True}
    expected = (waves - waves.mean(**shared)) / waves.std(**shared)
    np.testing.assert_allclose(standard.reshape(waves.shape), expected)
