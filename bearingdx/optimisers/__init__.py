"""Population-based optimisers behind :func:`bearingdx.minimize`.

Each is a generator ``search(problem, population, iterations, rng)`` that evaluates candidates
through the :class:`~bearingdx.optimisers.problem.Problem` and yields after each iteration.
"""

OPTIMISERS = {
    "gjo": "bearingdx.optimisers.gjo:search",
    "dbo": "bearingdx.optimisers.dbo:search",
    "csadbo": "bearingdx.optimisers.csadbo:search",
    "hba": "bearingdx.optimisers.hba:search",
    "chba": "bearingdx.optimisers.hba:chaotic_search",
    "random": "bearingdx.optimisers.blind:random_search",
    "grid": "bearingdx.optimisers.blind:grid_search",
}
