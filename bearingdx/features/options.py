"""The options of a method's features, and the registry of statistics."""

from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, SerializeAsAny, model_validator

from bearingdx.decomposition.options import (
    SELECTIONS,
    KurtosisCorrelationOptions,
    Selection,
)
from bearingdx.options import Plugin, Section, key_error, one_of, plugin_of, rising

Decibels = Annotated[float, Field(ge=-100, le=200)]


class Statistics(Plugin):
    of_all_modes: ClassVar[bool] = False
    """Whether it measures the window with all its modes, so that nothing is selected."""


class ModalOptions(Statistics):
    target = "bearingdx.modal.statistics:Modal"
    of_all_modes = True
    name: str = "modal"


class TimeDomainOptions(Statistics):
    target = "bearingdx.features.time_domain:TimeDomain"
    name: str = "time-domain"


class MomentsEntropiesOptions(Statistics):
    target = "bearingdx.features.moments_entropies:MomentsEntropies"
    name: str = "moments-entropies"
    order: int = Field(3, ge=2, le=7)
    delay: int = Field(1, ge=1, le=1000)


class GroupEnergiesOptions(Statistics):
    target = "bearingdx.features.group_energies:GroupEnergies"
    name: str = "group-energies"
    group_size: int = Field(100, ge=4)
    grouping: Annotated[str, one_of(("systematic", "sequential"))] = "systematic"


class WaveformOptions(Statistics):
    target = "bearingdx.features.waveform:Waveform"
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
    selection: Annotated[SerializeAsAny[Selection], plugin_of(*SELECTIONS)] = (
        KurtosisCorrelationOptions()
    )
    statistics: Annotated[SerializeAsAny[Statistics], plugin_of(*STATISTICS)] = TimeDomainOptions()
    augment: AugmentOptions | None = None

    @model_validator(mode="after")
    def _check_gain(self) -> Self:
        if self.augment and not isinstance(self.statistics, ModalOptions):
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
