"""A method: a choice of optimiser, fitness, mode selection, statistics and classifier."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, SerializeAsAny, model_validator

from bearingdx.errors import suggest
from bearingdx.optimisers import OPTIMISERS
from bearingdx.params.section import Part, Section, filled, key_error, must, one_of, part_of

FITNESSES = {"envelope-entropy": "bearingdx.decomposition.fitness:least_envelope_entropy"}

_RISING = AfterValidator(
    must(lambda pair: len(pair) == 2 and pair[0] <= pair[1], "be a range: [lowest, highest]")
)
ModeCount = Annotated[int, Field(ge=1, le=64)]
Alpha = Annotated[int, Field(ge=1, le=10**9)]
Positive = Annotated[float, Field(gt=0)]


class KurtosisCorrelationOptions(Part):
    target = "bearingdx.decomposition.selection:sum_impulsive_modes"
    name: str = "kurtosis-correlation"
    least_kurtosis: float = Field(3.0, ge=0)


class TimeDomainOptions(Part):
    target = "bearingdx.features.time_domain:TimeDomain"
    name: str = "time-domain"


class CnnSvmOptions(Part):
    target = "bearingdx.classifiers.cnn_svm:CnnSvmClassifier"
    name: str = "cnn-svm"
    learning_rate: float = Field(0.01, gt=0, le=1)
    epochs: int = Field(150, ge=1, le=100_000)
    patience: int = Field(50, ge=1)
    batch_size: int = Field(64, ge=2)
    svm_c: Annotated[tuple[Positive, ...], AfterValidator(filled)] = (1, 10, 100)


class VmdOptions(Section):
    """Shared by the search and the decomposition. All but the offset go to ``bearingdx.vmd``."""

    offset: float | None = Field(0.3, ge=0, le=10)
    tau: float = Field(0.0, ge=0, lt=4)
    tol: float = Field(1e-7, ge=0)
    max_iter: int = Field(500, ge=1, le=100_000)
    init: Annotated[str, one_of(("uniform", "zero"))] = "uniform"


class OptimiseOptions(Section):
    optimiser: Annotated[str, one_of(OPTIMISERS)] = "gjo"
    population: int = Field(20, ge=2, le=10_000)
    iterations: int = Field(20, ge=1, le=10_000)
    n_modes: Annotated[tuple[ModeCount, ...], _RISING] = (3, 10)
    alpha: Annotated[tuple[Alpha, ...], _RISING] = (100, 2500)
    fitness: Annotated[str, one_of(FITNESSES)] = "envelope-entropy"
    windows: int = Field(4, ge=1, le=1000)

    @property
    def fitness_target(self) -> str:
        return FITNESSES[self.fitness]

    @property
    def targets(self) -> tuple[str, ...]:
        return OPTIMISERS[self.optimiser], self.fitness_target


class DecomposeOptions(Section):
    selection: Annotated[SerializeAsAny[Part], part_of(KurtosisCorrelationOptions)] = (
        KurtosisCorrelationOptions()
    )
    statistics: Annotated[SerializeAsAny[Part], part_of(TimeDomainOptions)] = TimeDomainOptions()

    @property
    def targets(self) -> tuple[str, ...]:
        return self.selection.target, self.statistics.target


class FeatureOptions(Section):
    log_scale: bool = True
    exclude: tuple[str, ...] = ()


class FeatureMethod(Section):
    """A method as far as its features."""

    vmd: VmdOptions
    optimise: OptimiseOptions
    decompose: DecomposeOptions
    features: FeatureOptions

    @model_validator(mode="after")
    def _check_exclusions(self) -> Self:
        if self.features.exclude:
            names = self.decompose.statistics.make().names
            for name in self.features.exclude:
                if name not in names:
                    raise key_error("features.exclude", f"lists {name!r}; {suggest(name, names)}")
            if set(names) <= set(self.features.exclude):
                raise key_error("features.exclude", "must leave at least one statistic")
        return self


class Method(FeatureMethod):
    """Every section must be written out, even if empty, since ``dvc.yaml`` names each of them."""

    classifier: Annotated[SerializeAsAny[Part], part_of(CnnSvmOptions)]
