"""The peafowl optimisation algorithm (Wang et al. 2022), after a third party's copy in MATLAB."""

import numpy as np

from bearingdx.errors import InputError
from bearingdx.optimisers.levy import mantegna
from bearingdx.optimisers.problem import Batches, Problem, fittest, in_batches, keep_better
from bearingdx.signal import Array

_PEACOCKS = 5
# For each peacock, best first: his chance to dance, how widely he does, and his share of the hens.
_DANCES = np.array([1, 0.9, 0.8, 0.6, 0.3])
_WIDTHS = np.array([1, 1.5, 2, 3, 5])[:, None]
_APPEAL = np.array([0.4, 0.2, 0.2, 0.1, 0.1])
_EPSILON = float(np.finfo(np.float64).eps)


@in_batches
def search(problem: Problem, population: int, iterations: int, rng: np.random.Generator) -> Batches:
    """The five best dance, hens and cubs approach them, and then four close in on the best."""
    if population < _PEACOCKS:
        raise InputError(
            f"population must be at least {_PEACOCKS} for poa's peacocks, got {population}"
        )
    hen_count = (3 * (population - _PEACOCKS) + 5) // 10  # Three tenths, with halves rounded up.
    birds = problem.sample(population, rng)
    values = yield birds
    while True:
        birds, values = fittest(population, (birds, values))
        progress = problem.evaluations / (population * iterations)
        # These are views, so each move sees what the one before it kept.
        cocks, hens, cubs = np.split(birds, [_PEACOCKS, _PEACOCKS + hen_count])

        rows = np.flatnonzero(rng.random(_PEACOCKS) < _DANCES)
        headings = rng.uniform(-1, 1, cocks.shape)
        moved = problem.clip(dance(cocks, problem.high - problem.low, progress, headings)[rows])
        birds[rows], values[rows] = keep_better(birds[rows], values[rows], moved, (yield moved))

        mates = cocks[rng.choice(_PEACOCKS, len(hens), p=_APPEAL)]
        guides = cocks[rng.integers(_PEACOCKS, size=len(cubs))]
        # Uniform draws, as in the MATLAB, where Mantegna's method has normal ones.
        levy = mantegna(rng.uniform(-1, 1, cubs.shape), 1 - rng.random(cubs.shape))
        family = [approach(hens, mates, progress), wander(cubs, cocks[0], guides, progress, levy)]
        rows, moved = np.arange(_PEACOCKS, population), problem.clip(np.concatenate(family))
        birds[rows], values[rows] = keep_better(birds[rows], values[rows], moved, (yield moved))

        rows = np.arange(1, _PEACOCKS)
        headings, draws = rng.uniform(-1, 1, cocks[1:].shape), rng.random((len(rows), 1))
        moved = problem.clip(challenge(cocks[1:], cocks[0], progress, headings, draws))
        birds[rows], values[rows] = keep_better(birds[rows], values[rows], moved, (yield moved))


def dance(cocks: Array, ranges: Array, progress: float, headings: Array) -> Array:
    """Step along ``headings`` by a radius that shrinks to nothing."""
    return cocks + _WIDTHS * 0.2 * ranges * (1 - progress**0.01) * headings / _length(headings)


def approach(hens: Array, mates: Array, progress: float) -> Array:
    """Stop short of the mate early on, and overshoot him later."""
    return hens + 3 * _stride(progress) * (mates - hens)


def wander(cubs: Array, best: Array, guides: Array, progress: float, levy: Array) -> Array:
    """Fly about the best peacock early on, and follow a guide later."""
    roaming, following = 0.9 - 0.5 * progress**2, 0.1 + 0.9 * progress**0.5
    return cubs + roaming * levy * (best - cubs) + following * (guides - cubs)


def challenge(cocks: Array, best: Array, progress: float, headings: Array, draws: Array) -> Array:
    """Step towards the best peacock, and at a right angle by up to the distance to him."""
    ahead = best - cocks
    distance = _length(ahead)
    aside = headings - ahead * (headings * ahead).sum(axis=1, keepdims=True) / distance**2
    return cocks + _stride(progress) * ahead + draws * distance * aside / _length(aside)


def _stride(progress: float) -> float:
    return 0.1 + 0.9 * progress


def _length(vectors: Array) -> Array:
    """Never 0, so that it can divide."""
    return np.linalg.norm(vectors, axis=1, keepdims=True) + _EPSILON
