import numpy as np
import pytest
from scipy.stats import beta

from bearingdx.model.scores import accuracy_interval, score


def test_known_answers():
    scores = score(list("aaaabb"), list("aaabbb"), range(6), ["a", "b"], seed=0)
    assert scores["accuracy"] == pytest.approx(5 / 6)
    assert scores["confusion"] == [[3, 1], [0, 2]]
    assert scores["classes"]["a"] == pytest.approx(
        {"precision": 1, "recall": 0.75, "f1": 6 / 7, "windows": 4}
    )
    assert scores["macro_f1"] == pytest.approx((6 / 7 + 4 / 5) / 2)


def test_independent_windows_get_the_jeffreys_interval():
    interval = accuracy_interval(np.arange(100) < 90, range(100), seed=0)
    assert interval == pytest.approx(beta(90.5, 10.5).interval(0.95), abs=0.005)


def test_copies_of_a_window_do_not_narrow_the_interval():
    correct = np.arange(20) < 15
    copied = accuracy_interval(correct.repeat(50), np.arange(20).repeat(50), seed=0)
    assert copied == pytest.approx(accuracy_interval(correct, range(20), seed=0))


def test_a_few_flawless_bearings_do_not_claim_certainty():
    low, high = accuracy_interval(np.ones(600), np.arange(600) // 100, seed=0)
    assert low < 0.75
    assert high == 1


def test_covers_the_true_accuracy_when_bearings_differ():
    rng = np.random.default_rng(0)
    covered = 0
    for seed in range(200):
        correct = rng.random((12, 30)) < rng.beta(1.6, 0.4, (12, 1))
        low, high = accuracy_interval(correct.ravel(), np.arange(12).repeat(30), seed=seed)
        covered += low <= 0.8 <= high
    assert covered >= 186
