"""The options of a method's features, and the registry of statistics."""

from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, SerializeAsAny, model_validator

from bearingdx.decomposition.options import SELECTIONS, KurtosisCorrelationOptions, SelectionOptions
from bearingdx.options import Plugin, Section, key_error, one_of, plugin_of, rising

Decibels = Annotated[float, Field(ge=-100, le=200)]


class StatisticsOptions(Plugin):
    follows_gain: ClassVar[bool] = True
    """Whether its values change with the sensor's gain."""
    takes_bank: ClassVar[bool] = True
    """Whether it can measure several settings, and so allows a search."""
    gives_samples: ClassVar[bool] = False
    """Whether its features are waveforms, which a classifier scales as a whole."""


class ModalOptions(StatisticsOptions):
    target = "bearingdx.modal.statistics:Modal"
    follows_gain = takes_bank = False
    name: str = "modal"


class TimeDomainOptions(StatisticsOptions):
    target = "bearingdx.features.time_domain:TimeDomain"
    name: str = "time-domain"


class MomentsEntropiesOptions(StatisticsOptions):
    target = "bearingdx.features.moments_entropies:MomentsEntropies"
    name: str = "moments-entropies"
    order: int = Field(3, ge=2, le=7)
    delay: int = Field(1, ge=1, le=1000)


class GroupEnergiesOptions(StatisticsOptions):
    target = "bearingdx.features.group_energies:GroupEnergies"
    name: str = "group-energies"
    group_size: int = Field(100, ge=4)
    grouping: Annotated[str, one_of(("systematic", "sequential"))] = "systematic"


class WaveformOptions(StatisticsOptions):
    target = "bearingdx.features.statistics:Waveform"
    gives_samples = True
    name: str = "waveform"


STATISTICS = (
    ModalOptions,
    TimeDomainOptions,
    MomentsEntropiesOptions,
    GroupEnergiesOptions,
    WaveformOptions,
)


class AugmentOptions(Section):
    """The augmented windows that each training and validation window gives."""

    varied: int = Field(3, ge=0, le=100)
    speed: float = Field(0.05, ge=0, le=0.3)
    ripple_db: float = Field(3.0, ge=0, le=20)
    noisy: int = Field(4, ge=0, le=100)
    snr_db: Annotated[tuple[Decibels, ...], AfterValidator(rising)] = (-11, 10)


class DecomposeOptions(Section):
    selection: Annotated[SerializeAsAny[SelectionOptions], plugin_of(*SELECTIONS)] = (
        KurtosisCorrelationOptions()
    )
    statistics: Annotated[SerializeAsAny[StatisticsOptions], plugin_of(*STATISTICS)] = (
        TimeDomainOptions()
    )
    augment: AugmentOptions | None = None

    @model_validator(mode="after")
    def _check_gain(self) -> Self:
        if self.augment and self.statistics.follows_gain:
            raise key_error(
                "augment",
                f"must be null, since {self.statistics.name} follows the gain: the level of the "
                "added noise would give each window's class away",
            )
        return self

    @property
    def targets(self) -> tuple[str, ...]:
        return self.selection.target, self.statistics.target


class FeatureOptions(Section):
    log_scale: bool = True
    exclude: tuple[str, ...] = ()
