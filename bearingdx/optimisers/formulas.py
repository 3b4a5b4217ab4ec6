"""The classical test functions, each from ``(population, variables)`` to ``(population,)``."""

import numpy as np

from bearingdx.signal import Array

_FOXHOLES = np.array([(x, y) for y in range(-32, 33, 16) for x in range(-32, 33, 16)], np.float64)
_KOWALIK_A = np.array([1957, 1947, 1735, 1600, 844, 627, 456, 342, 323, 235, 246]) / 1e4
_KOWALIK_B = 1 / np.array([0.25, 0.5, 1, 2, 4, 6, 8, 10, 12, 14, 16])
_HARTMANN_DEPTHS = np.array([1, 1.2, 3, 3.2])
# Steepnesses and centres, by the number of variables.
_HARTMANN = {
    3: np.array(
        [
            [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]],
            [
                [0.3689, 0.1170, 0.2673],
                [0.4699, 0.4387, 0.7470],
                [0.1091, 0.8732, 0.5547],
                [0.03815, 0.5743, 0.8828],
            ],
        ]
    ),
    6: np.array(
        [
            [
                [10, 3, 17, 3.5, 1.7, 8],
                [0.05, 10, 17, 0.1, 8, 14],
                [3, 3.5, 1.7, 10, 17, 8],
                [17, 8, 0.05, 10, 0.1, 14],
            ],
            [
                [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
                [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
                [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],  # Many copies have 0.1415.
                [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
            ],
        ]
    ),
}
_SHEKEL_CENTRES = np.tile(
    [[4, 4], [1, 1], [8, 8], [6, 6], [3, 7], [2, 9], [5, 5], [8, 1], [6, 2], [7, 3.6]], 2
)
_SHEKEL_CENTRES[6, 2:] = 3  # The only centre whose second half does not repeat its first.
_SHEKEL_WIDTHS = np.array([0.1, 0.2, 0.2, 0.4, 0.4, 0.6, 0.3, 0.7, 0.5, 0.5])


def sphere(x: Array) -> Array:
    return (x**2).sum(axis=1)


def schwefel_2_22(x: Array) -> Array:
    return np.abs(x).sum(axis=1) + np.abs(x).prod(axis=1)


def schwefel_1_2(x: Array) -> Array:
    return sphere(x.cumsum(axis=1))


def schwefel_2_21(x: Array) -> Array:
    return np.abs(x).max(axis=1)


def rosenbrock(x: Array) -> Array:
    return 100 * sphere(x[:, 1:] - x[:, :-1] ** 2) + sphere(x[:, :-1] - 1)


def step(x: Array) -> Array:
    return sphere(np.floor(x + 0.5))


def quartic(x: Array) -> Array:
    return (_positions(x) * (x**2) ** 2).sum(axis=1)


def schwefel_2_26(x: Array) -> Array:
    return -(x * np.sin(np.sqrt(np.abs(x)))).sum(axis=1)


def rastrigin(x: Array) -> Array:
    return (x**2 - 10 * np.cos(2 * np.pi * x) + 10).sum(axis=1)


def ackley(x: Array) -> Array:
    radius, ripple = np.sqrt((x**2).mean(axis=1)), np.cos(2 * np.pi * x).mean(axis=1)
    # Grouped so that the least value is 0, and not a rounding error of 4e-16.
    return 20 * (1 - np.exp(-0.2 * radius)) + np.e * (1 - np.exp(ripple - 1))


def griewank(x: Array) -> Array:
    return sphere(x) / 4000 - np.cos(x / np.sqrt(_positions(x))).prod(axis=1) + 1


def penalised_1(x: Array) -> Array:
    y = 1 + (x + 1) / 4
    waves = 10 * np.sin(np.pi * y) ** 2
    return np.pi / x.shape[1] * _chain(y, waves, 0) + _penalty(x, 10)


def penalised_2(x: Array) -> Array:
    waves, last_wave = np.sin(3 * np.pi * x) ** 2, np.sin(2 * np.pi * x[:, -1]) ** 2
    return 0.1 * _chain(x, waves, last_wave) + _penalty(x, 5)


def foxholes(x: Array) -> Array:
    holes = np.arange(1, 26) + (((x[:, None] - _FOXHOLES) ** 2) ** 3).sum(axis=2)
    return 1 / (1 / 500 + (1 / holes).sum(axis=1))


@np.errstate(divide="ignore", invalid="ignore")  # It has poles, some on the faces of its box.
def kowalik(x: Array) -> Array:
    b, (x1, x2, x3, x4) = _KOWALIK_B, x.T[:, :, None]
    return sphere(_KOWALIK_A - x1 * (b**2 + b * x2) / (b**2 + b * x3 + x4))


def six_hump_camel(x: Array) -> Array:
    u, v = x.T
    return 4 * u**2 - 2.1 * u**4 + u**6 / 3 + u * v - 4 * v**2 + 4 * v**4


def branin(x: Array) -> Array:
    u, v = x.T
    valley = v - 5.1 / (4 * np.pi**2) * u**2 + 5 / np.pi * u - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(u) + 10


def goldstein_price(x: Array) -> Array:
    u, v = x.T
    first = 19 - 14 * u + 3 * u**2 - 14 * v + 6 * u * v + 3 * v**2
    second = 18 - 32 * u + 12 * u**2 + 48 * v - 36 * u * v + 27 * v**2
    return (1 + (u + v + 1) ** 2 * first) * (30 + (2 * u - 3 * v) ** 2 * second)


def hartmann(x: Array) -> Array:
    steepness, centres = _HARTMANN[x.shape[1]]
    distances = (steepness * (x[:, None] - centres) ** 2).sum(axis=2)
    return -(_HARTMANN_DEPTHS * np.exp(-distances)).sum(axis=1)


def shekel(x: Array, wells: int) -> Array:
    distances = ((x[:, None] - _SHEKEL_CENTRES[:wells]) ** 2).sum(axis=2)
    return -(1 / (distances + _SHEKEL_WIDTHS[:wells])).sum(axis=1)


def _positions(x: Array) -> Array:
    return np.arange(1.0, x.shape[1] + 1)


def _chain(y: Array, waves: Array, last_wave: Array | float) -> Array:
    """The sum in both penalised functions: each square is weighted by the next variable's wave."""
    squares = (y - 1) ** 2
    links = (squares[:, :-1] * (1 + waves[:, 1:])).sum(axis=1)
    return waves[:, 0] + links + squares[:, -1] * (1 + last_wave)


def _penalty(x: Array, edge: float) -> Array:
    return 100 * sphere(np.maximum(np.abs(x) - edge, 0) ** 2)
