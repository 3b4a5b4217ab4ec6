"""Measure the shaft's speed from its harmonics, and check the stated speed against them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bearingdx.signal import Array
from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import is_mains, peaks
from bearingdx.signal.recording import SPEED_TOLERANCE

MISTAKE = 2.1
"""The factor by which a speed or rate is commonly wrong: as with another number of poles."""

_HARMONICS = np.arange(1, 7)
# The prominence from which a line votes. Noise exceeds 8 in one bin of 3000; envelopes need more,
# because the best of several bands is taken.
_LINE, _ENVELOPE_LINE = 8, 12
# What a vote is worth that may not be the shaft's. An envelope's line may be a defect's sideband,
# and a motor may turn at just the mains frequency. A defect at 3.08 orders must not pass for a
# shaft that runs 3 % fast.
_IN_ENVELOPE, _AT_MAINS, _AT_DEFECT = 0.3, 0.5, 0.1
# The votes from which the shaft counts as present, and as measured: a first harmonic of 22 and of
# 60 times the floor.
_SEEN, _FOUND = 1.0, 2.0
# Another speed is a rival if the lines that only it explains have this many times the votes of
# those that only the stated one does. The second figure is the vote of a first harmonic of 700
# times the floor. Of the public rigs, only one has stray lines that reach it.
_RIVAL, _LIKELIER = 2, 4.5


class Speed(NamedTuple):
    ratio: float
    """The shaft's speed over the stated one; 1 if it was not ``found``."""
    found: bool
    seen: bool
    """Whether there is a line of the shaft that the mains cannot have made."""
    rivals: tuple[float, ...] = ()
    """Other ratios, beyond the tolerance, that the lines fit far better; the best first."""
    disputed: bool = False
    """Whether the first rival's lines are too strong to be anything but a shaft's."""
    certain: bool = False
    """Whether the shaft's own first harmonic is that strong, and there is no rival."""
    lacks_first: bool = False
    """Whether only higher harmonics show, which a shaft at another speed can have too."""


def refine_speed(channels: Sequence[Spectra], defect_orders: Iterable[float]) -> Speed:
    """Let each line of each channel vote for the speeds of which it is a low harmonic."""
    places, weights, widths, hum, beat = np.concatenate(
        [_voters(each) for each in channels], axis=1
    )
    ratios = (places[:, None] / _HARMONICS[:3]).ravel()
    ratios = np.append(1, ratios[(ratios > 1 / MISTAKE) & (ratios < MISTAKE)])
    numbers = np.rint(places / ratios[:, None]).astype(int).clip(1, _HARMONICS.size)
    fits = np.exp(-(((places - numbers * ratios[:, None]) / widths) ** 2) / 2)
    inside = np.abs(ratios - 1) < SPEED_TOLERANCE / (1 - SPEED_TOLERANCE)
    defects = np.outer([order for order in defect_orders if order > 1], [1, 2]).ravel()
    votes = fits * weights / numbers / len(channels) ** 0.5
    votes *= np.where(_is_near(_HARMONICS, defects)[numbers - 1], _AT_DEFECT, 1)
    clean = votes @ (1 - hum)
    totals = clean + _AT_MAINS * votes @ hum
    best = np.where(inside, totals, -1).argmax()
    # By weighted least squares, in which a higher harmonic tells the speed more exactly.
    exact = votes * numbers @ places / ((votes * numbers**2).sum(axis=1) + 1e-30)
    ours, theirs = (1 - fits) @ votes[best], votes @ ((1 - fits[best]) * (1 - hum))
    # A strong defect's harmonics alone must not pass for a shaft at a fraction of its rate.
    own = votes @ ~_is_near(places, defects) >= _SEEN
    rivals = np.flatnonzero(~inside & own & (theirs > np.maximum(_FOUND, _RIVAL * ours)))
    rivals = rivals[np.argsort(-theirs[rivals])]
    found, first = bool(totals[best] >= _FOUND), votes[best] @ (numbers[best] == 1)
    return Speed(
        ratio=float(exact[best]) if found else 1.0,
        found=found,
        seen=bool(votes[best] @ (1 - beat) >= _SEEN),
        rivals=tuple(exact[rivals].tolist()),
        disputed=bool((theirs[rivals] > _LIKELIER).any()),
        certain=bool(first > _LIKELIER and not rivals.size),
        lacks_first=bool(first < _SEEN),
    )


def _is_near(places: Array, defects: Array) -> Array:
    errors = np.abs(defects / places[:, None] - 1)
    return errors.min(axis=1, initial=1) < SPEED_TOLERANCE * 0.75


def _voters(spectra: Spectra) -> Array:
    """``(5, lines)``: each one's order, weight and uncertainty, and whether it could be hum.

    The last row also flags the beats between harmonics of hum.
    """
    top = int(MISTAKE * _HARMONICS[-1] * spectra.bins_per_order)
    envelope = (spectra.envelopes[:, :top] / spectra.noise[:, :top]).max(axis=0)
    voters = []
    # Magnetic forces pulse at twice the mains frequency, which is where an envelope shows them.
    for prominence, line, worth, multiple in (
        (spectra.vibration[:top], _LINE, 1, 1),
        (envelope, _ENVELOPE_LINE, _IN_ENVELOPE, 2),
    ):
        least = 1 + (line - 1) / spectra.segments**0.5
        bins = peaks(prominence, least)
        left, middle, right = (np.log(prominence[bins + step] + 1e-9) for step in (-1, 0, 1))
        shifts = (left - right) / np.minimum(2 * (left - 2 * middle + right), -1e-9)
        places = (bins + shifts) / spectra.bins_per_order
        widths = 0.25 / spectra.turns + 0.0005 * places
        hum = is_mains(places * spectra.shaft_hz, spectra.resolution_hz, multiple=multiple)
        beat = is_mains(places * spectra.shaft_hz, spectra.resolution_hz)
        voters.append([places, worth * (middle - np.log(least)), widths, hum, beat])
    return np.concatenate(voters, axis=1)
