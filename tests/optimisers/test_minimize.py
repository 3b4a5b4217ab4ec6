import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import OptimizeResult

from bearingdx import InputError, minimize
from bearingdx.optimisers import OPTIMISERS

BOUNDS = [(3, 10), (-2.5, 4.0)]
every_optimiser = pytest.mark.parametrize("method", OPTIMISERS)


def bumpy(x):
    return np.sin(3 * x[..., 0]) + (x[..., 1] - 1) ** 2


@every_optimiser
@given(seed=st.integers(0, 2**32), population=st.integers(4, 12), iterations=st.integers(1, 6))
def test_stays_in_bounds_and_returns_the_best_that_it_saw(method, seed, population, iterations):
    seen = []
    result = minimize(
        lambda x: seen.append(x) or bumpy(x),
        BOUNDS,
        method=method,
        population=population,
        iterations=iterations,
        seed=seed,
        integrality=[True, False],
    )
    seen = np.array(seen)
    assert isinstance(result, OptimizeResult)
    assert result.nfev == len(seen)
    budget = population * iterations + (iterations - 1 if method == "csadbo" else 0)
    assert budget / 2 < result.nfev <= budget if method == "grid" else result.nfev == budget
    assert ((seen >= [3, -2.5]) & (seen <= [10, 4])).all()
    assert (seen[:, 0] % 1 == 0).all()
    assert result.fun == bumpy(result.x) == min(map(bumpy, seen)) == result.history[-1]
    assert result.history.tolist() == [bumpy(x) for x in result.x_history]
    assert len(result.history) == result.nit == iterations


@every_optimiser
def test_the_seed_alone_decides(method):
    def path(**options):
        return minimize(bumpy, BOUNDS, method=method, **options).x_history.tolist()

    assert path(seed=1) == path(seed=1, vectorized=True) != path(seed=2)


@pytest.mark.parametrize("method", ["gjo", "dbo", "csadbo", "hba", "chba"])
def test_solves_the_sphere_and_beats_random_search_away_from_the_origin(method):
    def best(method, centre, variables):
        return minimize(
            lambda x: ((x - centre) ** 2).sum(axis=1),
            [(-100, 100)] * variables,
            method=method,
            population=30,
            iterations=500,
            vectorized=True,
        ).fun

    assert best(method, 0, 30) < 1e-20
    assert best(method, [30, -70, 12], 3) < best("random", [30, -70, 12], 3) / 10


def test_a_grid_gives_an_integer_each_value_and_the_rest_of_the_budget_to_the_others():
    seen = []
    minimize(
        lambda x: seen.append(x) or 0, [(3, 10), (0, 100)], method="grid", integrality=[True, False]
    )
    assert sorted(map(tuple, np.round(seen, 9))) == [
        (k, x) for k in range(3, 11) for x in range(1, 100, 2)
    ]


def test_the_ends_of_an_integer_range_get_their_share():
    seen = []
    minimize(
        lambda x: seen.append(x[0]) or 0, [(1, 4)], population=4000, iterations=1, integrality=True
    )
    np.testing.assert_allclose(np.unique(seen, return_counts=True)[1], 1000, rtol=0.1)


def test_nan_is_never_the_best():
    assert minimize(lambda x: np.nan if x[0] < 5 else x[0], [(0, 10)]).x[0] >= 5
    assert not minimize(lambda x: np.nan, [(0, 10)]).success


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "gj0"}, "did you mean gjo"),
        ({"bounds": [(1, 0)]}, "bounds"),
        ({"bounds": [(0, np.inf)]}, "bounds"),
        ({"bounds": []}, "bounds"),
        ({"method": "grid", "bounds": [(0, 1)] * 30}, "a grid over 30 variables"),
        ({"population": 1}, "population"),
        ({"iterations": 0}, "iterations"),
        ({"integrality": [True]}, "integrality"),
        ({"objective": lambda x: x}, "one number per candidate"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        minimize(**{"objective": bumpy, "bounds": BOUNDS, **change})
