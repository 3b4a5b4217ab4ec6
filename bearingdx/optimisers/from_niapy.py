"""The optimisers that NiaPy has as their authors defined them: grey wolves and particle swarm."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np

from bearingdx.errors import InputError
from bearingdx.optimisers.problem import Problem
from bearingdx.signal import Array

# NiaPy calls logging.basicConfig on import, which would make the caller's own call do nothing.
# It leaves a root logger alone that already has a handler.
logging.root.addHandler(_placeholder := logging.NullHandler())
try:
    from niapy.algorithms.basic import GreyWolfOptimizer, ParticleSwarmAlgorithm
    from niapy.util.repair import limit
finally:
    logging.root.removeHandler(_placeholder)

# The usual constriction setting. NiaPy's 0.7 and 2 lie where a swarm does not converge.
_INERTIA, _PULL = 0.7298, 1.49618
_TOP_SPEED = 0.2  # Of each variable's range. NiaPy's is 1.5 whatever the range.


def grey_wolves(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    if population < 3:
        raise InputError(f"population must be at least 3 for gwo's leaders, got {population}")
    return _run(GreyWolfOptimizer(population_size=population, seed=rng), problem, iterations)


def particle_swarm(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    speed = _TOP_SPEED * (problem.high - problem.low)
    swarm = ParticleSwarmAlgorithm(
        population_size=population,
        c1=_PULL,
        c2=_PULL,
        w=_INERTIA,
        min_velocity=-speed,
        max_velocity=speed,
        repair=limit,  # The default wraps a velocity round, which can reverse it.
        seed=rng,
    )
    return _run(swarm, problem, iterations)


def _run(algorithm: Any, problem: Problem, iterations: int) -> Iterator[None]:
    """Step through the iterations. NiaPy's own loop swallows exceptions outside the main thread."""
    task = _Task(problem, algorithm.population_size * iterations)
    algorithm.initialization_function = task.start
    positions, values, memory = algorithm.init_population(task)
    state = positions, values, *algorithm.get_best(positions, values)
    yield
    for _ in range(1, iterations):
        step = algorithm.run_iteration(task, *state, **memory)
        state, memory = step[:-1], step[-1]
        yield


class _Task:
    """A :class:`Problem` under the names that NiaPy's algorithms use."""

    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self.dimension, self.max_evals = problem, problem.low.size, budget

    @property
    def evals(self) -> int:
        return self._problem.evaluations

    def start(
        self, population_size: int, rng: np.random.Generator, **_: Any
    ) -> tuple[Array, Array]:
        positions = self._problem.sample(population_size, rng)
        return positions, self._problem.evaluate(positions)

    def repair(self, position: Array, **_: Any) -> Array:
        return self._problem.clip(position)

    def eval(self, position: Array) -> float:
        return self._problem.evaluate(position[None])[0]
