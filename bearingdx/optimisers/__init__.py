"""Population-based optimisers behind :func:`bearingdx.minimize`.

Each is a generator ``search(problem, population, iterations, rng)`` that evaluates candidates
through the :class:`~bearingdx.optimisers.problem.Problem` and yields after each iteration.
"""

from typing import Annotated

from pydantic import Field

from bearingdx.options import one_of

OPTIMISERS = {
    "gjo": "bearingdx.optimisers.gjo:search",
    "dbo": "bearingdx.optimisers.dbo:search",
    "csadbo": "bearingdx.optimisers.csadbo:search",
    "hba": "bearingdx.optimisers.hba:search",
    "chba": "bearingdx.optimisers.hba:chaotic_search",
    "gwo": "bearingdx.optimisers.from_niapy:grey_wolves",
    "pso": "bearingdx.optimisers.from_niapy:particle_swarm",
    "ssa": "bearingdx.optimisers.ssa:search",
    "woa": "bearingdx.optimisers.woa:search",
    "mfo": "bearingdx.optimisers.mfo:search",
    "hho": "bearingdx.optimisers.hho:search",
    "ga": "bearingdx.optimisers.ga:search",
    "poa": "bearingdx.optimisers.poa:search",
    "apo": "bearingdx.optimisers.apo:search",
    "bka": "bearingdx.optimisers.bka:search",
    "random": "bearingdx.optimisers.blind:random_search",
    "grid": "bearingdx.optimisers.blind:grid_search",
}

Optimiser = Annotated[str, one_of(OPTIMISERS)]
Population = Annotated[int, Field(ge=2, le=10_000)]
Iterations = Annotated[int, Field(ge=1, le=10_000)]
