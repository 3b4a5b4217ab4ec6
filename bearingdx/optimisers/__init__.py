"""Population-based optimisers behind :func:`bearingdx.minimize`.

Each is a generator ``search(problem, population, iterations, rng)`` that evaluates candidates
through the :class:`~bearingdx.optimisers.problem.Problem` and yields after each iteration.
"""

OPTIMISERS = {"gjo": "bearingdx.optimisers.gjo:search"}
