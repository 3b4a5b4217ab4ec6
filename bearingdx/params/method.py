"""A method: one choice each of optimiser, fitness, mode selection, statistics and classifier."""

from typing import Self

from pydantic import model_validator

from bearingdx.classifiers.options import ClassifierPlugin, NetworkOptions, TuneOptions
from bearingdx.decomposition.options import OptimiseOptions, VmdOptions
from bearingdx.errors import suggest
from bearingdx.features.options import DecomposeOptions, FeatureOptions
from bearingdx.optimisers import OPTIMISERS
from bearingdx.options import Section, key_error


class FeatureMethod(Section):
    """A method as far as its features."""

    vmd: VmdOptions
    optimise: OptimiseOptions | None
    """None for a method that does not decompose."""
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

    @model_validator(mode="after")
    def _check_modes(self) -> Self:
        statistics = self.decompose.statistics
        if self.optimise and not (self.optimise.fixed or statistics.takes_bank):
            raise key_error(
                "optimise",
                f"must be one value each of n_modes and alpha, since {statistics.name} measures "
                "one setting",
            )
        needed = self.decompose.selection.signals
        if self.optimise and self.optimise.n_modes[0] < needed:
            raise key_error(
                "optimise.n_modes",
                f"must start at {needed} or more, since the selection keeps {needed} modes, "
                f"got {list(self.optimise.n_modes)}",
            )
        return self


class Method(FeatureMethod):
    """All sections but ``tune`` must be written out, even if empty, as ``dvc.yaml`` names them."""

    classifier: ClassifierPlugin
    tune: TuneOptions | None = None

    @model_validator(mode="after")
    def _check_tuning(self) -> Self:
        if self.tune and not isinstance(self.classifier, NetworkOptions):
            raise key_error("tune", f"must be null, since {self.classifier.name} is no network")
        if self.decompose.augment and not self.classifier.takes_augmented:
            raise key_error(
                "decompose.augment",
                f"must be null, since {self.classifier.name} takes no augmented windows",
            )
        return self

    @property
    def search_targets(self) -> list[str]:
        return self.optimise.targets if self.optimise else []

    @property
    def training_targets(self) -> list[str]:
        """The classifier, and the optimisers that search its options or its weights."""
        names = (getattr(section, "optimiser", None) for section in (self.classifier, self.tune))
        return [self.classifier.target, *(OPTIMISERS[name] for name in names if name)]
