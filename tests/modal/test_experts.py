import numpy as np
import pytest
from scipy.special import expit

from bearingdx import ExpertsClassifier
from bearingdx.modal.order_margins import EVIDENCE, WIDTH

FAMILIES = {"spectrum": 6, "orders": WIDTH}
LABELS = np.repeat(["healthy", "inner", "outer", "inner+outer"], 60)


def bearings(seed, *, same_bearings):
    """The orders speak faintly of the fault, and the spectrum loudly of the bearing."""
    rng = np.random.default_rng(seed)
    spectra = np.random.default_rng(0 if same_bearings else seed).normal(0, 9, (4, 6))
    orders = rng.normal(size=(240, WIDTH))
    orders[:, 0] = 1
    for part, columns in zip(("inner", "outer"), EVIDENCE, strict=False):
        orders[:, columns] += 2 * (np.char.find(LABELS, part) >= 0)[:, None]
    return np.hstack([spectra.repeat(60, axis=0) + rng.normal(size=(240, 6)), orders])


@pytest.mark.parametrize(
    ("same", "chosen"), [(True, "all families"), (False, "orders, by component")]
)
def test_validation_decides_whether_the_spectrum_is_trusted(same, chosen):
    train, validation, test = (bearings(seed, same_bearings=same) for seed in (1, 2, 3))
    model = ExpertsClassifier().fit(
        train, LABELS, X_val=validation, y_val=LABELS, families=FAMILIES
    )
    assert [each["candidate"] for each in model.history_ if each["chosen"]][-1] == chosen
    assert model.score(test, LABELS) > 0.75


def test_its_confidence_is_the_true_probability():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(9000, 3))
    truth = expit(2 * rows[:, 0])
    labels = rng.random(9000) < truth
    model = ExpertsClassifier(c=(1e-4,)).fit(
        rows[:3000], labels[:3000], X_val=rows[3000:6000], y_val=labels[3000:6000]
    )
    said = np.exp(model.class_scores(rows[6000:]))
    np.testing.assert_allclose(said.sum(axis=1), 1)
    assert np.abs(said[:, 1] - truth[6000:]).mean() < 0.05


def test_novelty_passes_1_only_away_from_every_class():
    train, validation, test = (bearings(seed, same_bearings=True) for seed in (1, 2, 3))
    model = ExpertsClassifier().fit(
        train, LABELS, X_val=validation, y_val=LABELS, families=FAMILIES
    )
    assert (model.assess(test)[1] > 1).mean() < 0.01
    assert (model.assess(bearings(7, same_bearings=False))[1] > 1).all()
