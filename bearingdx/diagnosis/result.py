"""What a diagnosis without a model returns."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.levels import Levels
from bearingdx.signal.recording import Recording


@dataclass(frozen=True)
class ComponentEvidence:
    score: float
    """From 2.5, its comb is both deep and significant enough to name it."""
    depth: float
    """Of the modulation at its harmonics: 0 for none, and 2 for nothing but its impacts."""
    significance: float
    """Typical of its first harmonics."""
    expected_hz: float
    found_hz: float
    harmonics: list[float]
    """How far each stands above the noise in its clearest band, in standard deviations."""
    sidebands: list[float]
    band_hz: tuple[int, int]
    view: str
    """Whether the band was demodulated without its tones, or also whitened."""
    channel: str | None
    note: str
    """Why it is named, or why not."""


@dataclass(frozen=True)
class Rhythm:
    """Of a source other than the bearing."""

    kind: str
    """A declared name, or unbalance, misalignment, looseness, synchronous, mains or unknown."""
    hz: float
    order: float
    channel: str | None
    depth: float | None = None
    """None, as are the band and the view, if it shows in the velocity and not in the envelope."""
    band_hz: tuple[int, int] | None = None
    view: str | None = None


@dataclass(frozen=True)
class Diagnosis:
    verdict: str
    """``healthy``, ``fault`` or ``inconclusive``."""
    faults: list[str]
    """Of inner, outer, ball and cage; the deepest first."""
    reason: str
    rpm: float
    """As measured, if ``rpm_refined``; else as stated."""
    levels: Levels
    """With several channels, the highest of each."""
    action: str
    severity: str | None = None
    """Of a fault: ``slight``, ``moderate`` or ``severe``."""
    other: list[Rhythm] = field(default_factory=list)
    channel: str | None = None
    """The name of the one that decided."""
    rpm_refined: bool = False
    evidence: dict[str, ComponentEvidence] = field(default_factory=dict)
    """Empty if the recording could not be examined."""
    recording: Recording | None = field(default=None, repr=False, compare=False)
    """The channel that decided."""
    spectra: Spectra | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        plain = asdict(replace(self, recording=None, spectra=None))
        del plain["recording"], plain["spectra"]
        return plain
