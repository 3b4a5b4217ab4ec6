"""How far a fault has gone, and what to do about a verdict.

A defect first rings the housing's resonances. As it grows, its impacts reach down to low
frequencies, and at last its own harmonics shake the machine. Its depth can fall again by then.
"""

import numpy as np

from bearingdx.diagnosis.evidence import DEEP
from bearingdx.signal.combs import Comb, teeth
from bearingdx.signal.envelopes import PADDING, Spectra

SEVERITIES = ("slight", "moderate", "severe")
# In the second IMS test, the depth takes half a day to double from where it is first named.
_MODERATE_DEPTH = 2 * DEEP
# These two divide the last 14 hours of the second IMS test from the days before, in which the depth
# in the lowest band stays under 0.3. Prominence grows with the turns, so it is stated for 32.
_LOW_BAND_DEPTH = 0.45
_SHAKING_PROMINENCE, _TURNS = 125, 32
_ZONES = {"C": "moderate", "D": "severe"}

_ACTIONS = {
    "slight": "Check the lubrication, and record again within a month.",
    "moderate": "Plan to replace the bearing at the next stop, and record weekly until then.",
    "severe": "Replace the bearing as soon as the machine can be stopped, and watch it until then.",
    "fault": "Have the bearing examined.",
    "healthy": "Record again at the usual interval.",
    "inconclusive": "Remove the cause that is given, and record again.",
}


def grade(comb: Comb, spectra: Spectra, zone: str | None) -> str:
    """One of ``SEVERITIES``. ``zone`` is that of the machine's velocity."""
    tops = np.array([high for _, _, high in spectra.bands])
    lowest = comb.depths[tops == tops.min()].max()
    steps = comb.order * spectra.bins_per_order + np.linspace(-1, 1, 9) * PADDING / 2
    prominences = teeth(spectra.vibration, steps, 4).max(axis=0) * _TURNS / spectra.turns
    if lowest >= _LOW_BAND_DEPTH or np.prod(prominences ** (1 / 4)) >= _SHAKING_PROMINENCE:
        return "severe"
    by_depth = "moderate" if comb.depth >= _MODERATE_DEPTH else "slight"
    return max(by_depth, _ZONES.get(zone or "", "slight"), key=SEVERITIES.index)


def advise(verdict: str, severity: str | None, kinds: list[str], zone: str | None) -> str:
    """The next step in plain words. ``kinds`` are those of the other sources."""
    steps = machine_checks(kinds)
    if zone == "C":
        steps.append("Its vibration is too high for long running.")
    elif zone == "D":
        steps.append("Its vibration is high enough to do damage; find the cause now.")
    bearing = "The bearing needs no work." if steps and verdict == "healthy" else None
    return " ".join([bearing or _ACTIONS[severity or verdict], *steps])


def machine_checks(kinds: list[str]) -> list[str]:
    faults = [kind for kind in ("unbalance", "misalignment", "looseness") if kind in kinds]
    return [f"Check the machine for {' and '.join(faults)}."] if faults else []
