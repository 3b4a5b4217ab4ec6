"""The equations of HBA and CHBA, against values worked out by hand."""

from itertools import islice

import numpy as np
from numpy.testing import assert_allclose

from bearingdx import minimize
from bearingdx.optimisers import hba


def test_concentration_uses_the_next_badger_and_wraps_round():
    badgers = np.array([[3.0, 4.0], [0.0, 1.0], [2.0, 0.0]])
    expected = np.array([18 / 25, 5 / 1, 17 / 4]) / (4 * np.pi)
    assert_allclose(hba.concentration(badgers, np.zeros(2)).ravel(), expected)


def test_one_badger_digs_and_the_other_follows_the_bird():
    moved = hba.move(
        np.array([[1.0], [1.0]]),
        np.array([3.0]),
        intensity=0.1,
        density=1.5,
        digs=np.array([[True], [False]]),
        sign=np.array([[1.0], [-1.0]]),
        draws=[0.5, 1 / 3, 0.5, 0.25],
    )
    # 3 + 6 * 0.1 * 3 + 0.5 * 1.5 * 2 * |-0.5 * 2|, and 3 - 0.25 * 1.5 * 2.
    assert_allclose(moved, [[6.3], [2.25]])


def test_the_sinusoidal_map_never_collapses_from_its_starting_range():
    values = list(islice(hba.sinusoidal_map(np.linspace(0.5, 0.9, 1000)), 500))
    assert_allclose(values[0][0], 2.3 * 0.25)
    assert 0.48 < np.min(values) < np.max(values) < 0.92


def test_only_the_chaotic_variant_moves_by_the_map(monkeypatch):
    seen, honest = [], hba.move
    monkeypatch.setattr(hba, "move", lambda *a, **k: seen.append(k["draws"]) or honest(*a, **k))
    for method in ("hba", "chba"):
        minimize(lambda x: x[0], [(0, 1)], method=method, iterations=3)
    plain, _, first, second = seen
    assert plain.min() < 0.1
    assert_allclose(second, 2.3 * first**2 * np.sin(np.pi * first))
