"""A verdict from the speed and the bearing alone, with no model and no labels."""

from dataclasses import dataclass, field, replace
from typing import Any

from bearingdx.bearing.orders import Bearing, Orders
from bearingdx.diagnosis.bands import choose_bands
from bearingdx.diagnosis.combs import FAULT, HARMONICS
from bearingdx.diagnosis.evidence import Evidence, weigh
from bearingdx.diagnosis.liveness import has_resonance, has_tone, is_hum, is_interference
from bearingdx.errors import InputError
from bearingdx.signal import Array
from bearingdx.signal.envelopes import Spectra, demodulate
from bearingdx.signal.recording import Recording, check_recording, is_slower
from bearingdx.signal.sensor import sensor_trouble
from bearingdx.signal.speed import Speed, refine_speed

LEAST_TURNS = 20
# The spectrum must hold this many harmonics of the highest order.
_LEAST_HARMONICS = 4
# A comb at any order must score twice as much, since a wider search finds more by chance.
_UNEXPLAINED_SCORE = 2 * FAULT
# Sound bearings on a busy rig reach a kurtosis of 7.
_IMPULSIVE_KURTOSIS = 8.0
# Impacts excite resonances of a few kHz. To call a bearing healthy, a recording needs this rate,
# or, on a slow machine, this many samples a turn.
_RINGING_FS, _RINGING_ORDERS = 5000, 200
# The excerpt that is examined alone, in case a drifting speed has smeared the lines of the whole.
_STRETCH_TURNS = 64


@dataclass(frozen=True)
class ComponentEvidence:
    score: float
    """0 for none. A component is named from 2.5, and a whole comb of clear lines gives about 10."""
    expected_hz: float
    found_hz: float
    harmonics: list[float]
    """How far each stands above the local noise floor, in multiples of that floor."""
    sidebands: list[float]
    band_hz: tuple[int, int]
    view: str
    """Whether the band was demodulated as recorded, without tones, or whitened."""


@dataclass(frozen=True)
class Diagnosis:
    verdict: str
    """``healthy``, ``fault`` or ``inconclusive``."""
    faults: list[str]
    """Of inner, outer, ball and cage; the strongest first."""
    reason: str
    rpm: float
    """As measured, if ``rpm_refined``; else as stated."""
    rpm_refined: bool = False
    evidence: dict[str, ComponentEvidence] = field(default_factory=dict)
    """Empty if the recording could not be examined."""
    spectra: Spectra | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name != "spectra"}
        return plain | {"evidence": {name: dict(vars(own)) for name, own in self.evidence.items()}}


def diagnose(
    recording: Recording, bearing: Bearing | None = None, *, rpm: float | None = None
) -> Diagnosis:
    """Say which components of a bearing are faulty, from the lines in the envelope spectrum.

    Parameters
    ----------
    bearing
        A designation such as ``"6205"``, a ``Geometry``, or defect orders by component. By default,
        the recording's own.
    rpm
        The shaft's speed to within 4 %. By default, the recording's own.

    Examples
    --------
    >>> import numpy as np
    >>> noise = Recording(np.random.default_rng(0).normal(size=24_000), 12_000)
    >>> diagnose(noise, "6205", rpm=1800).verdict
    'inconclusive'
    """
    check_recording(recording)
    given: dict[str, Any] = {"orders": bearing, "rpm": rpm}
    recording = replace(recording, **{key: v for key, v in given.items() if v is not None})
    if (orders := recording.defect_orders) is None:
        raise InputError(
            f"{recording.name}: needs a bearing: a designation, a geometry or defect orders"
        )
    if recording.rpm is None:
        raise InputError(
            f"{recording.name}: states no speed; give it with --rpm, or rpm= in Python"
        )
    rpm = float(recording.rpm)
    if obstacle := _obstacle(recording, orders, rpm):
        return Diagnosis("inconclusive", [], obstacle, rpm)

    spectra, speed, evidence = _examine(recording.signal, recording.fs, rpm, orders)
    verdict, reason = _judge(evidence, spectra, speed)
    if verdict == "healthy" and (doubt := _doubt(recording, rpm, orders)):
        verdict, reason = "inconclusive", doubt
    components = {
        component: ComponentEvidence(
            score=round(comb.score, 2),
            expected_hz=round(orders[component] * speed.ratio * rpm / 60, 3),
            found_hz=round(comb.order * rpm / 60, 3),
            harmonics=[round(float(each), 1) for each in comb.harmonics],
            sidebands=[round(float(each), 1) for each in comb.sidebands],
            band_hz=(round(comb.band[1]), round(comb.band[2])),
            view=comb.band[0],
        )
        for component, comb in evidence.components.items()
    }
    measured = round(rpm * speed.ratio, 2) if speed.found else rpm
    faults = evidence.faults if verdict == "fault" else []
    return Diagnosis(verdict, faults, reason, measured, speed.found, components, spectra)


def _examine(
    signal: Array, fs: float, rpm: float, orders: Orders
) -> tuple[Spectra, Speed, Evidence]:
    top_order = max(1.06 * HARMONICS * max(orders.values()) + 1.5, 10)
    spectra = demodulate(signal, fs, rpm / 60, top_order=top_order, choose_bands=choose_bands)
    speed = refine_speed(spectra, orders.values())
    return spectra, speed, weigh(spectra, orders, speed)


def _doubt(recording: Recording, rpm: float, orders: Orders) -> str | None:
    """A reason why a fault could have left no line in this recording, or None."""
    signal, fs = recording.signal, recording.fs
    if is_slower(fs, least := min(_RINGING_FS, _RINGING_ORDERS * rpm / 60)):
        return f"no sign of a defect, but below {least:.0f} Hz a recording misses most impacts"
    turn = 60 / rpm * fs
    if (stretch := int(min(_STRETCH_TURNS * turn, signal.size / 3))) >= LEAST_TURNS * turn:
        _, _, evidence = _examine(signal[signal.size // 2 :][:stretch], fs, rpm, orders)
        if evidence.faults:
            return (
                f"a short stretch shows {' and '.join(evidence.faults)} lines that the whole does "
                "not; the speed may be changing"
            )
    return None


def _obstacle(recording: Recording, orders: Orders, rpm: float) -> str | None:
    if not rpm:
        return "the machine is stopped"
    seconds = 60 * LEAST_TURNS / rpm
    least_fs = 2 * _LEAST_HARMONICS * max(2.5, *orders.values()) * rpm / 60
    if (lasts := recording.signal.size / recording.fs) < seconds:
        return (
            f"it lasts {lasts:.3g} s, too short to resolve the defect orders; at {rpm:g} rpm that "
            f"takes {seconds:.3g} s"
        )
    if recording.fs < least_fs:
        return (
            f"at {recording.fs:g} Hz it cannot hold the defects' harmonics; at {rpm:g} rpm that "
            f"takes {least_fs:.0f} Hz"
        )
    return sensor_trouble(recording.signal)


def _judge(evidence: Evidence, spectra: Spectra, speed: Speed) -> tuple[str, str]:
    """The verdict and its reason. Healthy needs a running machine and no unexplained lines."""
    if not speed.seen and is_interference(spectra):
        return "inconclusive", "pulses of the mains swamp it; check the sensor and its cable"
    running = speed.seen or (has_resonance(spectra) and has_tone(spectra))
    found = [evidence.components[component].order for component in evidence.faults]
    if found and (running or not is_hum(found[0], spectra)):
        rates = " and ".join(f"{order * spectra.shaft_hz:.4g} Hz" for order in found)
        twins = "".join(f"; the {twin} order is too close to rule out" for twin in evidence.twins)
        return "fault", f"impacts repeat at {rates}{twins}"
    if not running:
        return "inconclusive", (
            "there is no line of the shaft, nor other sign of running; the machine may have "
            "stopped, or the sensor may be dead"
        )
    if evidence.confounded:
        return "inconclusive", (
            f"lines that fit the {' and '.join(evidence.confounded)} order also fit the shaft or "
            "the mains; record again at another speed"
        )
    if evidence.unexplained.score >= _UNEXPLAINED_SCORE:
        return "inconclusive", (
            f"lines repeat at {evidence.unexplained.order * spectra.shaft_hz:.4g} Hz that no "
            "component accounts for; a drive or a gear can cause them, or a wrong speed or bearing"
        )
    if spectra.kurtosis > _IMPULSIVE_KURTOSIS:
        return "inconclusive", (
            f"there are impacts (kurtosis {spectra.kurtosis:.1f}), but in no component's rhythm"
        )
    unseen = "" if speed.seen else "the shaft leaves no line, but the housing rings; "
    return (
        "healthy",
        f"{unseen}no sign of a defect on these components: {', '.join(evidence.components)}",
    )
