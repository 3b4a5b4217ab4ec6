import numpy as np
import pytest

from bearingdx import vmd
from bearingdx.decomposition import search as module
from bearingdx.decomposition.bank import make_bank
from bearingdx.decomposition.options import OptimiseOptions, VmdOptions
from bearingdx.decomposition.search import least_envelope_entropy

WINDOWS = np.random.default_rng(0).standard_t(3, (3, 256)).astype(np.float32)


def search(**options):
    return module.search_setting(
        "a", WINDOWS, search=OptimiseOptions(**options), options=VmdOptions(offset=None), seed=0
    )


def test_finds_the_best_of_a_small_grid_and_decomposes_each_candidate_once(monkeypatch):
    calls, honest = [], module.decompose_windows
    monkeypatch.setattr(module, "decompose_windows", lambda *a: calls.append(a) or honest(*a))
    found = search(n_modes=(2, 4), alpha=(100, 101), population=30, iterations=4)

    grid = {
        (k, alpha): least_envelope_entropy(vmd(WINDOWS, k, alpha).modes).mean(dtype=float)
        for k in (2, 3, 4)
        for alpha in (100, 101)
    }
    assert found.settings[-1] == min(grid, key=grid.get)
    assert found.fitness[-1] == pytest.approx(min(grid.values()))
    assert (found.evaluations, found.computed, len(calls)) == (120, 6, 6)


def test_keeps_a_falling_curve_with_a_setting_for_each_iteration():
    found = search(population=3, iterations=8)
    assert len(found.fitness) == len(found.settings) == 8
    assert found.fitness == sorted(found.fitness, reverse=True)
    assert found.fitness[-1] < found.fitness[0]


def test_rows_span_each_class():
    picked = module.spread_rows(np.array(["a"] * 8 + ["b"]), 2)
    assert {label: rows.tolist() for label, rows in picked.items()} == {"a": [2, 6], "b": [8]}


def test_a_bank_forgets_order_and_repeats():
    assert make_bank([(5, 100), (3, 900), (5, 100)]) == ((3, 900), (5, 100))
