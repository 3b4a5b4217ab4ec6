"""Fit a comb, the harmonics of one order, to envelope spectra, and score it."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from bearingdx.signal import Array
from bearingdx.signal.envelopes import AS_RECORDED, Spectra
from bearingdx.signal.lines import at

FAULT = 2.5
"""The score from which a component is named. No single line can reach it."""
HARMONICS = 5
NOISE = 4.0
"""The strength from which a line counts. Noise passes it in at most one bin of 150."""

_MOST_PER_LINE = 2.0
# A sound bearing is modulated too, smoothly: by waviness, by elements of unequal size, and by their
# passing through the load zone. That fills the first harmonics only, so these must be stronger.
_LOW_HARMONIC_BASELINE = 10 * NOISE
# Tones beat, so with the tones left in, only a whole comb of very strong lines counts.
_TONAL_BASELINE = 60.0


@dataclass(frozen=True)
class Pattern:
    """What a component's comb looks like, harmonic by harmonic."""

    baselines: tuple[float, ...]
    """A line scores the logarithm of its strength over this."""
    penalties: tuple[float, ...]
    """What a missing line costs. Impacts always fill the first harmonics."""
    falling: bool = False
    """Whether a line counts only as far as those before it are there too."""


_NEEDS_FIRST_TWO = (2.0, 1.0, 0.0, 0.0, 0.0)
RACE = Pattern(
    (_LOW_HARMONIC_BASELINE, _LOW_HARMONIC_BASELINE, NOISE, NOISE, NOISE), _NEEDS_FIRST_TWO
)
PATTERNS = {
    "inner": RACE,
    "outer": RACE,
    "ball": Pattern((2 * NOISE, NOISE, NOISE, NOISE, NOISE), _NEEDS_FIRST_TWO),
    # Sidebands of other faults land on the cage's harmonics, but leave gaps between them.
    "cage": Pattern((_LOW_HARMONIC_BASELINE,) * 3 + (2 * NOISE,) * 5, (0.5,) * 8, falling=True),
}


@dataclass(frozen=True)
class Comb:
    score: float
    order: float
    """In multiples of the stated speed."""
    band: tuple[str, float, float]
    harmonics: Array
    """The strength of each."""
    sidebands: Array
    """The geometric mean strength of the pair around each harmonic."""

    @property
    def level(self) -> float:
        """The typical strength of its harmonics."""
        return float(np.expm1(np.log1p(self.harmonics).mean()))


def fit_comb(
    lines: Array, spectra: Spectra, candidates: Array, pattern: Pattern, spacing: float | None
) -> Comb:
    """The best of the ``candidates`` orders in any band of ``lines``, ``(bands, bins)``.

    Sidebands, ``spacing`` orders to either side, add up to half of their harmonic's own weight.
    """
    baselines, penalties, least = np.array(pattern.baselines), np.array(pattern.penalties), NOISE
    if spectra.bands[0][0] == AS_RECORDED:
        baselines, penalties = (
            np.maximum(baselines, _TONAL_BASELINE),
            penalties + _MOST_PER_LINE / 2,
        )
        least = _TONAL_BASELINE
    places = np.outer(candidates, np.arange(1, baselines.size + 1))
    counted = harmonics = np.maximum(at(lines, places, spectra), 0)
    if pattern.falling:  # One gap is allowed, where another source has taken the line.
        filled = median_filter(harmonics, (1, 1, 3), mode="mirror")
        counted = np.minimum(harmonics, np.minimum.accumulate(filled, axis=-1))
    weights = np.log(np.maximum(counted / baselines, 1))
    sidebands = np.zeros_like(harmonics)
    if spacing:
        below, above = (np.maximum(at(lines, places + s, spectra), 0) for s in (-spacing, spacing))
        sidebands = np.sqrt(below * above)
        weights += np.minimum(weights, np.log(np.maximum(sidebands / baselines, 1))) / 2
    missing = np.clip(1.5 * (1 - counted / least), 0, 1)
    scores = (np.minimum(weights, _MOST_PER_LINE) - penalties * missing).sum(axis=-1)
    merit = scores + 1e-3 * np.log1p(harmonics).sum(axis=-1)  # Of equal scores, the stronger.
    best = band, place = np.unravel_index(merit.argmax(), merit.shape)
    score, order = max(0.0, float(scores[best])), float(candidates[place])
    return Comb(score, order, spectra.bands[band], harmonics[best], sidebands[best])
