from itertools import starmap

import pytest
from sklearn.datasets import make_blobs

from bearingdx import CnnBiLstmClassifier, CnnClassifier, InputError
from bearingdx.classifiers.options import TuneOptions
from bearingdx.classifiers.tuning import tune_network, validation_losses

X, Y = make_blobs(160, 8, centers=4, cluster_std=4, random_state=0)
DATA = (X[:120], Y[:120]), (X[120:], Y[120:])
SMALL = {"population": 5, "iterations": 3, "epochs": 6, "filters": (3, 6), "units": (4, 9)}


def tune(network=None, fan_out=starmap, **options):
    return tune_network(
        network or CnnBiLstmClassifier(),
        *DATA,
        options=TuneOptions(**SMALL | options),
        seed=0,
        fan_out=fan_out,
    )


def test_the_best_is_within_the_ranges_and_has_the_least_validation_loss():
    found = tune()
    for each in found.candidates:
        assert [3 <= size <= 6 for size in each["filters"]] == [True, True]
        assert [4 <= size <= 9 for size in each["units"]] == [True, True]
        assert 0.001 <= each["learning_rate"] <= 0.2
    again = validation_losses(CnnBiLstmClassifier(epochs=6, **found.best), *DATA)
    assert min(again) == found.fitness[-1] == min(each["loss"] for each in found.candidates)


def test_pruning_saves_epochs_but_spares_the_first_batch_and_the_winner():
    pruned, whole = (tune(optimiser="random", prune=prune) for prune in (True, False))
    epochs = [each["epochs"] for each in pruned.candidates]
    assert {each["epochs"] for each in whole.candidates} == set(epochs[:5]) == {6}
    assert sum(epochs[5:]) < 0.75 * 6 * 10
    assert min(pruned.candidates, key=lambda each: each["loss"])["epochs"] == 6


def test_the_order_in_which_a_batch_is_trained_changes_nothing():
    def backwards(function, arguments):
        return list(starmap(function, arguments[::-1]))[::-1]

    assert tune(fan_out=backwards) == tune()


def test_a_network_of_fixed_size_has_its_rate_searched():
    assert list(tune(CnnClassifier(), iterations=1).best) == ["learning_rate"]


def test_a_diverged_candidate_loses_and_all_of_them_is_an_error():
    overflowing = (X[120:] * 1e40, Y[120:])
    assert validation_losses(CnnClassifier(epochs=2), DATA[0], overflowing) == []
    with pytest.raises(InputError, match="every candidate network diverged"):
        tune(fan_out=lambda function, arguments: [[] for _ in arguments])
