"""The options of VMD and of its search, and the registry of fitnesses and mode selections."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from bearingdx.decomposition.bank import Setting
from bearingdx.optimisers import OPTIMISERS, Iterations, Optimiser, Population
from bearingdx.options import Plugin, Section, one_of, rising

FITNESSES = {
    "envelope-entropy": "bearingdx.decomposition.search:least_envelope_entropy",
    "gise": "bearingdx.decomposition.search:negated_greatest_gise",
}
ModeCount = Annotated[int, Field(ge=1, le=64)]
Alpha = Annotated[int, Field(ge=1, le=10**9)]

_ONE_OR_RANGE = BeforeValidator(lambda v: v if isinstance(v, list | tuple) else (v, v))


class SelectionOptions(Plugin):
    @property
    def signals(self) -> int:
        """How many signals it keeps of a window."""
        return 1


class KurtosisCorrelationOptions(SelectionOptions):
    target = "bearingdx.decomposition.selection:sum_impulsive_modes"
    name: str = "kurtosis-correlation"
    least_kurtosis: float = Field(3.0, ge=0)


class LeastEntropyOptions(SelectionOptions):
    target = "bearingdx.decomposition.selection:keep_least_entropy"
    name: str = "least-entropy"


class GreatestGiseOptions(SelectionOptions):
    target = "bearingdx.decomposition.selection:keep_greatest_gise"
    name: str = "greatest-gise"
    count: ModeCount = 4

    @property
    def signals(self) -> int:
        return self.count


SELECTIONS = (KurtosisCorrelationOptions, LeastEntropyOptions, GreatestGiseOptions)


class VmdOptions(Section):
    """Shared by the search and the decomposition. All but the offset go to ``bearingdx.vmd``."""

    offset: float | None = Field(0.3, ge=0, le=10)
    tau: float = Field(0.0, ge=0, lt=4)
    tol: float = Field(1e-7, ge=0)
    max_iter: int = Field(500, ge=1, le=100_000)
    init: Annotated[str, one_of(("uniform", "zero"))] = "uniform"


class OptimiseOptions(Section):
    """``n_modes`` and ``alpha`` are each a range to search, or one number."""

    optimiser: Optimiser = "gjo"
    population: Population = 20
    iterations: Iterations = 20
    n_modes: Annotated[tuple[ModeCount, ...], _ONE_OR_RANGE, AfterValidator(rising)] = (3, 10)
    alpha: Annotated[tuple[Alpha, ...], _ONE_OR_RANGE, AfterValidator(rising)] = (100, 2500)
    fitness: Annotated[str, one_of(FITNESSES)] = "envelope-entropy"
    windows: int = Field(4, ge=1, le=1000)

    @property
    def fixed(self) -> Setting | None:
        """The setting of every class, if there is nothing to search."""
        lowest, highest = map(Setting, self.n_modes, self.alpha, strict=True)
        return lowest if lowest == highest else None

    @property
    def targets(self) -> list[str]:
        """The optimiser and the fitness that the search loads."""
        return [] if self.fixed else [OPTIMISERS[self.optimiser], FITNESSES[self.fitness]]
