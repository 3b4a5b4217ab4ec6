"""A verdict from the speed and the bearing alone, with no model and no labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bearingdx.bearing.orders import Bearing, Orders
from bearingdx.bearing.other import Other, other_orders
from bearingdx.diagnosis.bands import choose_bands
from bearingdx.diagnosis.combining import Reading, combine
from bearingdx.diagnosis.evidence import Evidence, weigh
from bearingdx.diagnosis.result import Diagnosis
from bearingdx.diagnosis.sources import Sources
from bearingdx.diagnosis.verdict import LEAST_TURNS, judge, obstacle, shows_running
from bearingdx.errors import InputError
from bearingdx.signal.combs import LEAST_HARMONICS
from bearingdx.signal.envelopes import demodulate
from bearingdx.signal.recording import SPEED_TOLERANCE, Recording, check_recording
from bearingdx.signal.speed import MISTAKE, refine_speed
from bearingdx.signal.zones import machine_class

# Rhythms are looked for up to this order at least: a dozen vanes, or a rectifier at 1800 rpm.
_LEAST_TOP_ORDER = 12.5
# The excerpt that is examined alone, in case a drifting speed has smeared the lines of the whole.
_STRETCH_TURNS = 64


def diagnose(
    recording: Recording | Sequence[Recording],
    bearing: Bearing | None = None,
    *,
    rpm: float | None = None,
    other: Other | None = None,
    machine: str | None = None,
) -> Diagnosis:
    """Say which components of a bearing are faulty, and how badly, from the envelope spectrum.

    Parameters
    ----------
    recording
        One channel, or several of one bearing, such as the axes of a sensor.
    bearing
        A designation such as ``"6205"``, a ``Geometry``, or defect orders by component. By default,
        the recording's own.
    rpm
        The shaft's speed to within 4 %. By default, the recording's own.
    other
        The orders of known sources beside the bearing, such as ``{"belt": 0.37, "vanes": 7}``.
    machine
        Its class in ISO 10816-3, such as ``"medium-rigid"``, for the zone of its velocity.

    Examples
    --------
    >>> import numpy as np
    >>> noise = Recording(np.random.default_rng(0).normal(size=24_000), 12_000)
    >>> diagnose(noise, "6205", rpm=1800).verdict
    'inconclusive'
    """
    channels, orders, rpm = _settle(recording, bearing, rpm)
    examiner, machine = _Examiner(orders, other_orders(other), rpm), machine_class(machine)
    obstacles = [obstacle(channel, orders, rpm) for channel in channels]
    usable = [each for each, why in zip(channels, obstacles, strict=True) if not why]
    found = examiner.weigh(usable)
    runs, evidences, readings = any(map(shows_running, usable, found, strict=True)), iter(found), []
    for channel, why in zip(channels, obstacles, strict=True):
        if why:
            readings.append(Reading(channel, "inconclusive", why))
        else:
            evidence, in_stretch = next(evidences), partial(examiner.faults_in_stretch, channel)
            verdict = judge(channel, evidence, runs=runs, in_stretch=in_stretch)
            readings.append(Reading(channel, *verdict, evidence))
    return combine(readings, rpm, machine)


def _settle(
    recording: Any, bearing: Bearing | None, rpm: float | None
) -> tuple[list[Recording], Orders, float]:
    """The channels with what was given in place of their own, and their one bearing and speed."""
    given: dict[str, Any] = {
        key: value for key, value in (("orders", bearing), ("rpm", rpm)) if value is not None
    }
    recordings = recording if isinstance(recording, list | tuple) else [recording]
    if not recordings:
        raise InputError("expected at least one Recording(signal, fs), got none")
    channels: list[Recording] = []
    for number, each in enumerate(recordings, start=1):
        check_recording(each)
        name = each.channel
        if len(recordings) > 1 and (not name or name in (known.channel for known in channels)):
            name = f"{name or ''} {number}".lstrip()
        channels.append(replace(each, channel=name, **given))
    first = channels[0]
    if (orders := first.defect_orders) is None:
        raise InputError(
            f"{first.name}: needs a bearing: a designation, a geometry or defect orders"
        )
    if first.rpm is None:
        raise InputError(f"{first.name}: states no speed; give it with --rpm, or rpm= in Python")
    if any((each.rpm, each.orders) != (first.rpm, orders) for each in channels):
        raise InputError(
            f"{first.name}: its channels differ in their speed or bearing; give one for all, or "
            "diagnose them one by one"
        )
    return channels, orders, float(first.rpm)


@dataclass(frozen=True)
class _Examiner:
    orders: Orders
    declared: dict[str, float]
    rpm: float

    def weigh(self, channels: Sequence[Recording]) -> list[Evidence]:
        """The channels share a shaft, so all of them measure its speed together."""
        if not channels:
            return []
        hertz = self.rpm / 60
        highest = (1 + SPEED_TOLERANCE) * MISTAKE * max(self.orders.values())
        top = LEAST_HARMONICS * max(_LEAST_TOP_ORDER, highest)
        spectra = [
            demodulate(each.signal, each.fs, hertz, top_order=top, choose_bands=choose_bands)
            for each in channels
        ]
        speed = refine_speed(spectra, self.orders.values())
        sources = partial(Sources, self.orders, self.declared, speed, hertz)
        return [weigh(each, sources(each.turns)) for each in spectra]

    def faults_in_stretch(self, channel: Recording) -> list[str]:
        signal, turn = channel.signal, 60 / self.rpm * channel.fs
        if (size := int(min(_STRETCH_TURNS * turn, signal.size / 3))) < LEAST_TURNS * turn:
            return []
        return self.weigh([replace(channel, signal=signal[signal.size // 2 :][:size])])[0].faults
