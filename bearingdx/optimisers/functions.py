"""The 23 classical test functions (Yao, Liu and Lin 1999), as they are and shifted."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from bearingdx.optimisers import formulas
from bearingdx.signal import Array


@dataclass(frozen=True, eq=False)
class Function:
    """A test function, its box and its known optimum.

    Examples
    --------
    >>> sphere = FUNCTIONS["F1"]
    >>> sphere.objective(shifted=False, seed=0)(np.ones((2, 30)))
    array([30., 30.])
    >>> sphere.objective(shifted=True, seed=0)(sphere.shifted_solution[None])
    array([0.])
    """

    name: str
    title: str
    bounds: Array
    """A ``(low, high)`` pair per variable."""
    minimum: float
    """The least value, shifted or not, before any noise."""
    solution: Array
    """A point that has the least value when the function is not shifted."""
    formula: Callable[[Array], Array]
    noisy: bool = False
    """Whether a uniform draw from 0 to 1 is added to each value."""
    wraps: bool = False
    """Whether what a shift pushes out of the box comes back in at the opposite face."""

    @property
    def shifted_solution(self) -> Array:
        """Where shifting puts ``solution``: 20 to 80% of the way from the centre to each face.

        Half of the coordinates lie on each side of the centre, which keeps it off the diagonal.
        """
        # Unlike NumPy, Python promises the same draws from this seed in every release.
        draw = random.Random(self.name).random
        reach, order = np.array([(draw(), draw()) for _ in self.bounds]).T
        half = order < np.median(order)
        # The first variable always goes down: Branin's box is not centred on the diagonal.
        sides = np.where(half == half[0], -1, 1)
        low, high = self.bounds.T
        return (low + high + sides * (0.2 + 0.6 * reach) * (high - low)) / 2

    def objective(self, *, shifted: bool, seed: int) -> Callable[[Array], Array]:
        """The function from ``(population, variables)`` to ``(population,)``.

        ``seed`` drives only the noise of F7.
        """
        # A stream of its own, or the noise would repeat the draws of an optimiser with this seed.
        noise = np.random.default_rng(seed).spawn(1)[0] if self.noisy else None
        return partial(self._evaluate, self.shifted_solution if shifted else None, noise)

    def _evaluate(
        self, optimum: Array | None, noise: np.random.Generator | None, x: Array
    ) -> Array:
        if optimum is not None:
            x = x - optimum + self.solution
            if self.wraps:
                low, high = self.bounds.T
                x = x + (high - low) * (x < low) - (high - low) * (x > high)
        values = self.formula(x)
        return values if noise is None else values + noise.random(len(x))


def _function(
    number: int,
    title: str,
    formula: Callable[[Array], Array],
    bounds: ArrayLike,
    minimum: float = 0.0,
    solution: Sequence[float] = (0.0,) * 30,
    **traits: bool,
) -> Function:
    box, point = np.full((len(solution), 2), bounds, np.float64), np.array(solution, np.float64)
    box.flags.writeable = point.flags.writeable = False
    return Function(f"F{number}", title, box, minimum, point, formula, **traits)


# fmt: off
FUNCTIONS: dict[str, Function] = {function.name: function for function in (
    _function(1, "sphere", formulas.sphere, (-100, 100)),
    _function(2, "Schwefel 2.22", formulas.schwefel_2_22, (-10, 10)),
    _function(3, "Schwefel 1.2", formulas.schwefel_1_2, (-100, 100)),
    _function(4, "Schwefel 2.21", formulas.schwefel_2_21, (-100, 100)),
    _function(5, "Rosenbrock", formulas.rosenbrock, (-30, 30), 0.0, [1] * 30),
    _function(6, "step", formulas.step, (-100, 100)),
    _function(7, "quartic with noise", formulas.quartic, (-1.28, 1.28), noisy=True),
    # It falls below its minimum outside its box.
    _function(8, "Schwefel 2.26", formulas.schwefel_2_26, (-500, 500),
              -12569.48661817301, [420.96874636] * 30, wraps=True),
    _function(9, "Rastrigin", formulas.rastrigin, (-5.12, 5.12)),
    _function(10, "Ackley", formulas.ackley, (-32, 32)),
    _function(11, "Griewank", formulas.griewank, (-600, 600)),
    _function(12, "penalised 1", formulas.penalised_1, (-50, 50), 0.0, [-1] * 30),
    _function(13, "penalised 2", formulas.penalised_2, (-50, 50), 0.0, [1] * 30),
    _function(14, "Shekel's foxholes", formulas.foxholes, (-65.536, 65.536),
              0.9980038377944502, [-31.9783348357, -31.9783348373]),
    # Its minimum is known only within its box.
    _function(15, "Kowalik", formulas.kowalik, (-5, 5), 0.00030748598780560606,
              [0.192833453, 0.1908362388, 0.1231172963, 0.13576599], wraps=True),
    _function(16, "six-hump camel", formulas.six_hump_camel, (-5, 5),
              -1.0316284534898774, [0.0898420131, -0.712656403]),
    _function(17, "Branin", formulas.branin, [(-5, 10), (0, 15)], 5 / (4 * np.pi), [np.pi, 2.275]),
    _function(18, "Goldstein-Price", formulas.goldstein_price, (-2, 2), 3.0, [0, -1]),
    _function(19, "Hartmann 3", formulas.hartmann, (0, 1),
              -3.8627821478207554, [0.1146143386, 0.55564885, 0.8525469535]),
    _function(20, "Hartmann 6", formulas.hartmann, (0, 1), -3.3223680114155147,
              [0.201689511, 0.1500106918, 0.4768739742, 0.2753324305, 0.3116516166, 0.6573005341]),
    _function(21, "Shekel 5", partial(formulas.shekel, wells=5), (0, 10),
              -10.153199679058227, [4.0000371528, 4.0001332766, 4.0000371528, 4.0001332766]),
    _function(22, "Shekel 7", partial(formulas.shekel, wells=7), (0, 10),
              -10.40294056681866, [4.0005729162, 4.0006893662, 3.9994897089, 3.9996061589]),
    _function(23, "Shekel 10", partial(formulas.shekel, wells=10), (0, 10),
              -10.536409816692043, [4.0007465316, 4.0005929341, 3.999663398, 3.9995098006]),
)}
# fmt: on
