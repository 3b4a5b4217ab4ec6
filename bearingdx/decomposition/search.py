"""Search the VMD setting that suits one class."""

from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

import numpy as np

from bearingdx.decomposition.bank import Setting
from bearingdx.decomposition.options import FITNESSES, OptimiseOptions, VmdOptions
from bearingdx.decomposition.window import decompose_windows
from bearingdx.optimisers.minimize import minimize
from bearingdx.signal import Array
from bearingdx.signal.indicators import envelope_entropy, gise
from bearingdx.signal.noise import derive_seed


def least_envelope_entropy(modes: Array) -> Array:
    """The envelope entropy of the most impulsive mode: ``(..., n_modes, n)`` to ``(...)``."""
    return envelope_entropy(modes).min(axis=-1)


def negated_greatest_gise(modes: Array) -> Array:
    """The CHBA paper maximises the GISE of the most impulsive mode; this is its negative."""
    return -gise(modes).max(axis=-1)


@dataclass(frozen=True)
class Search:
    """The best setting and its fitness after each iteration. A fixed setting has no fitness."""

    settings: list[Setting]
    fitness: list[float]
    evaluations: int
    computed: int
    """How many of the evaluations were of a setting not seen before."""


def spread_rows(labels: Array, count: int) -> dict[str, Array]:
    """Pick up to ``count`` rows of each class, evenly spread, so that they span its recordings."""
    picked = {}
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        stretches = np.array_split(rows, min(count, len(rows)))
        picked[str(label)] = np.array([stretch[len(stretch) // 2] for stretch in stretches])
    return picked


def search_setting(
    label: str, windows: Array, search: OptimiseOptions, options: VmdOptions, seed: int
) -> Search:
    """Minimise the mean fitness of a class's training ``windows``, ``(count, n)``, over (K, alpha).

    The papers score a single window. Like their results, alpha is a whole number, so a candidate
    that comes up again is looked up.
    """
    if search.fixed:
        return Search([search.fixed], fitness=[], evaluations=0, computed=0)
    fitness = resolve_name(FITNESSES[search.fitness])

    @cache
    def score(setting: Setting) -> float:
        modes = decompose_windows(windows, setting, options).modes
        return float(fitness(modes).mean(dtype=np.float64))

    result = minimize(
        lambda candidate: score(Setting(*map(int, candidate))),
        [search.n_modes, search.alpha],
        method=search.optimiser,
        population=search.population,
        iterations=search.iterations,
        seed=derive_seed(seed, "optimise", label),
        integrality=True,
    )
    return Search(
        settings=[Setting(*map(int, best)) for best in result.x_history],
        fitness=result.history.tolist(),
        evaluations=result.nfev,
        computed=score.cache_info().misses,
    )
