"""The dung beetle optimiser, as in section 2.4 of the CSADBO paper."""

from collections.abc import Callable, Iterator

import numpy as np

from bearingdx.optimisers.problem import Problem, keep_better
from bearingdx.signal import Array

_DEFLECTION, _LIGHT, _THEFT = 0.1, 0.3, 0.5  # k, b and S
# Where the rollers, the brood and the foragers end, of 6 : 6 : 7 : 11. The rest are thieves.
_CASTE_ENDS = np.array([6, 12, 19]) / 30


class Colony:
    """The beetles' latest positions and their personal bests, from which every move starts."""

    def __init__(self, problem: Problem, positions: Array, rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        self.positions, self.values = positions, problem.evaluate(positions)
        self.bests, self.best_values = self.positions, self.values
        self.earlier_bests = self.bests
        ends = np.maximum(1, np.rint(_CASTE_ENDS * len(positions))).astype(int).tolist()
        self.rollers, self.brood, self.foragers, self.thieves = map(
            slice, [0, *ends], [*ends, None], strict=False
        )

    def advance(self, remaining: float, roll: Callable[[], Array]) -> None:
        """Move the rollers, then the others around the best that is known by then.

        ``remaining`` is R, the share of the iterations still to come.
        """
        problem, rng, rollers, bests = self.problem, self.rng, self.rollers, self.bests
        positions, values = self.positions.copy(), self.values.copy()
        rolled = roll() if rng.random() < 0.9 else self._dance()
        positions[rollers] = problem.clip(rolled)
        values[rollers] = problem.evaluate(positions[rollers])

        local, overall = positions[values.argmin()].copy(), bests[self.best_values.argmin()]
        brood, foragers, thieves = bests[self.brood], bests[self.foragers], bests[self.thieves]
        nest, pasture = (area(centre, remaining, problem) for centre in (local, overall))
        positions[self.brood] = breed(brood, local, nest, rng.random((2, *brood.shape)))
        positions[self.foragers] = forage(
            foragers, pasture, rng.standard_normal((len(foragers), 1)), rng.random(foragers.shape)
        )
        positions[self.thieves] = steal(thieves, local, overall, rng.standard_normal(thieves.shape))

        others = slice(rollers.stop, None)
        positions[others] = problem.clip(positions[others])
        values[others] = problem.evaluate(positions[others])
        self.positions, self.values, self.earlier_bests = positions, values, bests
        self.bests, self.best_values = keep_better(bests, self.best_values, positions, values)

    def roll_by_light(self) -> Array:
        own = self.bests[self.rollers]
        direction = np.where(self.rng.random((len(own), 1)) < 0.9, 1.0, -1.0)
        worst = self.positions[self.values.argmax()]
        return roll(own, self.earlier_bests[self.rollers], worst, direction)

    def _dance(self) -> Array:
        own = self.bests[self.rollers]
        return dance(
            own, self.earlier_bests[self.rollers], self.rng.uniform(0, np.pi, (len(own), 1))
        )


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    colony = Colony(problem, problem.sample(population, rng), rng)
    yield
    for iteration in range(1, iterations):
        colony.advance(1 - iteration / iterations, colony.roll_by_light)
        yield


def roll(beetles: Array, earlier: Array, worst: Array, direction: Array) -> Array:
    """Equation 13."""
    return beetles + direction * _DEFLECTION * earlier + _LIGHT * np.abs(beetles - worst)


def dance(beetles: Array, earlier: Array, angle: Array) -> Array:
    """Equation 14."""
    return beetles + np.tan(angle) * np.abs(beetles - earlier)


def area(centre: Array, remaining: float, problem: Problem) -> tuple[Array, Array]:
    """Equations 15 and 17. As printed, the two ends would swap where the centre is negative."""
    radius = remaining * np.abs(centre)
    return problem.clip(centre - radius), problem.clip(centre + radius)


def breed(beetles: Array, local: Array, nest: tuple[Array, Array], draws: Array) -> Array:
    """Equation 16, kept within the nest."""
    low, high = nest
    return np.clip(local + draws[0] * (beetles - low) + draws[1] * (beetles - high), low, high)


def forage(beetles: Array, pasture: tuple[Array, Array], c1: Array, c2: Array) -> Array:
    """Equation 18."""
    return beetles + c1 * (beetles - pasture[0]) + c2 * (beetles - pasture[1])


def steal(beetles: Array, local: Array, overall: Array, g: Array) -> Array:
    """Equation 19."""
    return overall + _THEFT * g * (np.abs(beetles - local) + np.abs(beetles - overall))
