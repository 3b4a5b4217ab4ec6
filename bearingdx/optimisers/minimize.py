"""One front door for every optimiser."""

from collections.abc import Callable
from pkgutil import resolve_name

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from bearingdx.errors import check_choice, check_count
from bearingdx.optimisers import OPTIMISERS
from bearingdx.optimisers.problem import Problem
from bearingdx.signal import Array


def minimize(
    objective: Callable[[Array], ArrayLike],
    bounds: ArrayLike,
    *,
    method: str = "gjo",
    population: int = 20,
    iterations: int = 20,
    seed: int = 0,
    integrality: ArrayLike = False,
    vectorized: bool = False,
) -> OptimizeResult:
    """Search a box for the least value of ``objective``.

    Parameters
    ----------
    objective
        Takes one candidate, ``(variables,)``, and returns a number. If ``vectorized``, takes a
        population, ``(population, variables)``, and returns a number per row.
    bounds
        A ``(low, high)`` pair per variable, both ends included, or SciPy's ``Bounds``.
    method
        The optimiser: gjo, dbo, csadbo, hba or chba from the three papers; gwo, pso, ssa (sparrow
        search), woa, mfo, hho, ga, poa (peafowl), apo or bka for comparison; or as a yardstick
        random or grid.
    population, iterations
        The budget: their product is the number of evaluations. CSADBO adds one for each
        iteration after the first, and a grid may need fewer. The population must be at least 2,
        for gwo 3 and for poa 5. A generation of ssa, hho, poa or bka costs more than
        ``population`` evaluations, so these run fewer generations than ``iterations``.
    integrality
        Which variables take whole values only.

    Returns
    -------
    SciPy's ``OptimizeResult`` with ``x``, ``fun``, ``nfev``, ``nit`` and ``success``, and the best
    value, the best candidate and the evaluations so far after each iteration as ``history``,
    ``x_history`` and ``nfev_history``.

    Examples
    --------
    >>> minimize(lambda x: (x[0] - 3.2) ** 2, [(0, 10)], integrality=True).x
    array([3.])
    """
    search = resolve_name(OPTIMISERS[check_choice("method", method, OPTIMISERS)])
    population = check_count("population", population, 2, 10**6)
    iterations = check_count("iterations", iterations, 1, 10**7)
    rng = np.random.default_rng(check_count("seed", seed, 0, 2**64))
    problem = Problem(
        objective if vectorized else lambda rows: np.array([objective(row) for row in rows]),
        bounds,
        integrality,
    )
    best = [
        (problem.best_value, problem.best_x, problem.evaluations)
        for _ in search(problem, population, iterations, rng)
    ]
    values, candidates, evaluations = zip(*best, strict=True)
    success = problem.best_value < np.inf
    return OptimizeResult(
        x=problem.best_x,
        fun=problem.best_value,
        nfev=problem.evaluations,
        nit=len(best),
        success=success,
        message="The budget is spent." if success else "No candidate had a finite value.",
        history=np.array(values),
        x_history=np.array(candidates),
        nfev_history=np.array(evaluations),
    )
