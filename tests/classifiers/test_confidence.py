import numpy as np
import pytest

from bearingdx.classifiers.scorer import fit_temperature, probabilities


def test_it_finds_the_temperature_that_the_labels_were_drawn_at():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 5, (5000, 4))
    targets = (scores / 3 + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert fit_temperature(scores, targets) == pytest.approx(3, rel=0.05)


def test_a_few_right_answers_are_no_certainty():
    scores, targets = np.eye(2)[[0, 1] * 4], np.array([0, 1] * 4)
    assert probabilities(scores, fit_temperature(scores, targets)).max() == pytest.approx(0.9, 1e-3)
