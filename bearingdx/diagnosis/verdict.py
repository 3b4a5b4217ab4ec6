"""One channel's verdict and its reason. ``healthy`` has to be earned."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from bearingdx.bearing.orders import Orders
from bearingdx.diagnosis.evidence import IMPULSIVE, Evidence, weigh
from bearingdx.diagnosis.liveness import has_resonance, has_tone, is_loud
from bearingdx.diagnosis.sources import LOOSENESS, MAINS, SYNCHRONOUS, UNKNOWN
from bearingdx.signal.envelopes import LOWEST_CARRIER
from bearingdx.signal.lines import is_mains
from bearingdx.signal.recording import Recording, is_slower
from bearingdx.signal.sensor import clipped_share, sensor_trouble
from bearingdx.signal.speed import Speed

# With fewer, a defect's harmonics are not resolved from the shaft's.
LEAST_TURNS = 20
# The spectrum must hold this many harmonics of the highest order.
_HELD_HARMONICS = 4
# Even if only the cage is looked for: the shaft's own harmonics must fit too.
_LEAST_ORDER = 2.5
# Impacts excite resonances of a few kHz. To call a bearing healthy, a recording needs this rate,
# or, on a slow machine, this many samples a turn.
_RINGING_FS, _RINGING_ORDERS = 5000, 200
# Impacts last for about this share of the time, so clipping as much can take them all.
_MOST_CLIPPED = 0.01
# A source explains a high kurtosis if it holds a quarter of a band's power.
_KNOCKING_DEPTH = 0.5


def obstacle(recording: Recording, orders: Orders, rpm: float) -> str | None:
    """Why the recording cannot be examined at all, if it cannot."""
    if not rpm:
        return "the machine is stopped"
    seconds = 60 * LEAST_TURNS / rpm
    least_fs = 2 * _HELD_HARMONICS * max(_LEAST_ORDER, *orders.values()) * rpm / 60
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


def judge(
    recording: Recording, evidence: Evidence, *, runs: bool, in_stretch: Callable[[], list[str]]
) -> tuple[str, str]:
    """``runs`` is of all channels together. ``in_stretch`` gives the faults in a short excerpt."""
    sources = evidence.sources
    if rival := _rival_speed(evidence):
        stated = 60 * sources.shaft_hz
        return "inconclusive", (
            f"the shaft's lines fit {rival * stated:.0f} rpm better than the "
            f"{stated:g} stated; check the speed and the sampling rate"
        )
    if not sources.speed.seen and MAINS in (each.source for each in evidence.others[:1]):
        mains = evidence.others[0].comb.depth
        if all(mains > evidence.components[each].depth for each in evidence.faults):
            return "inconclusive", "pulses of the mains swamp it; check the sensor and its cable"
    if evidence.faults:
        return "fault", _describe_faults(evidence)
    doubt = _blindness(recording, evidence, runs=runs) or _unexplained(evidence)
    if not doubt and (faults := in_stretch()):
        doubt = (
            f"a short stretch shows {' and '.join(faults)} lines that the whole does not; the "
            "speed may be changing"
        )
    if doubt:
        return "inconclusive", doubt
    unseen = (
        ""
        if sources.speed.seen or sources.speed.found
        else "the shaft leaves no line, but the housing rings; "
    )
    return (
        "healthy",
        f"{unseen}no sign of a defect on these components: {', '.join(sources.orders)}",
    )


def shows_running(recording: Recording, evidence: Evidence) -> bool:
    """Whether there is a line of the shaft, a rhythm that is not hum, or a ringing housing."""
    spectra = evidence.spectra
    rhythms = [each.comb.order * spectra.shaft_hz for each in evidence.others]
    if evidence.sources.speed.seen or not is_mains(rhythms, spectra.resolution_hz).all():
        return True
    # A shaft at the frequency of the mains leaves only lines that could be hum.
    shakes = evidence.sources.speed.found and is_loud(recording)
    return has_resonance(spectra.floor) and (shakes or has_tone(spectra))


def _rival_speed(evidence: Evidence) -> float | None:
    """Another speed that the lines fit better, and at which they would tell another story.

    A neighbouring machine can outshout the shaft, so a fault stands unless that speed explains it.
    """
    speed, faults = evidence.sources.speed, evidence.faults
    if not speed.rivals:
        return None
    # Looseness has lines at a fraction of the speed. A defect at that speed would be unexplained.
    if speed.disputed and not faults and all(each.source != LOOSENESS for each in evidence.others):
        return speed.rivals[0]
    # A shaft's strongest line is often its second harmonic.
    ratios = [*speed.rivals, *[speed.rivals[0] / 2] * speed.disputed]
    rivals = [replace(evidence.sources, speed=Speed(each, True, True)) for each in ratios]
    for rival, component in product(rivals, faults[:1]):
        if rival.component_at(evidence.components[component].order) not in (None, component):
            return rival.speed.ratio
    other = weigh(evidence.spectra, rivals[0])
    explained = faults and speed.disputed and all(each.source != UNKNOWN for each in other.others)
    return speed.rivals[0] if (other.faults != faults if other.faults else explained) else None


def _describe_faults(evidence: Evidence) -> str:
    sources = evidence.sources
    orders = [evidence.components[component].order for component in evidence.faults]
    rates = " and ".join(f"{order * sources.shaft_hz:.4g} Hz" for order in orders)
    twins = [
        each for order in orders for each in sources.twins(order) if each not in evidence.faults
    ]
    return f"impacts repeat at {rates}{', in bursts' * evidence.in_bursts}" + "".join(
        f"; the {twin} order is too close to rule out" for twin in twins
    )


def _blindness(recording: Recording, evidence: Evidence, *, runs: bool) -> str | None:
    """A reason why a fault could have left no line in this recording, or None."""
    shaft_hz, speed = evidence.sources.shaft_hz, evidence.sources.speed
    if (share := clipped_share(recording.signal)) > _MOST_CLIPPED:
        return (
            f"{100 * share:.0f} % of the samples are clipped, which hides impacts; record again "
            "with a wider range"
        )
    if not runs:
        if speed.found and is_mains(shaft_hz * speed.ratio, evidence.spectra.resolution_hz):
            return (
                "the shaft's lines cannot be told from hum of the mains, and nothing else shows "
                "that it turns; give the unit, or record for longer"
            )
        if is_loud(recording) or has_tone(evidence.spectra):
            return (
                f"it vibrates, but with no line of a shaft at {60 * shaft_hz:g} rpm; check the "
                "speed, the sampling rate and the sensor's mounting"
            )
        return (
            "there is no line of the shaft, nor any tone but the mains'; the machine may have "
            "stopped, or the sensor may be dead"
        )
    # The band that is demodulated must also be as wide as the harmonics that its envelope holds.
    wide = 2 * (LOWEST_CARRIER + _HELD_HARMONICS * max(evidence.sources.orders.values()))
    least = max(wide * shaft_hz, min(_RINGING_FS, _RINGING_ORDERS * shaft_hz))
    if is_slower(recording.fs, least):
        return f"no sign of a defect, but below {least:.0f} Hz a recording misses most impacts"
    return None


def _unexplained(evidence: Evidence) -> str | None:
    """Something in the recording that could be a fault, though it names none."""
    sources = evidence.sources
    for family in evidence.others:
        order, source = family.comb.order, family.source
        hertz = f"{order * sources.shaft_hz:.4g} Hz"
        # At a mistaken speed, a defect's own lines can pass for the shaft's.
        unknown = source == UNKNOWN or (source == SYNCHRONOUS and not sources.speed.certain)
        # Without the speed, nothing says that hard knocks are not a defect's.
        hard = family.comb.depth >= _KNOCKING_DEPTH and not sources.speed.found
        suspect = sources.could_be_a_defect(order) or (source == UNKNOWN and hard)
        if unknown and suspect and not sources.component_at(order):
            return (
                f"impacts repeat at {hertz}, {order / sources.speed.ratio:.3f} times a turn, which "
                "fits no component; check the speed, the sampling rate and the bearing, or declare "
                "a gear, belt or drive of that order as another source"
            )
        near = sources.twins(order) if source in sources.declared else [sources.component_at(order)]
        if component := next(iter(near), None):
            named = source if source in sources.declared else "the shaft or the mains"
            return (
                f"the lines at {hertz} fit the {component} order, but also {named}; record again "
                "at another speed or load"
            )
    for component, doubt in evidence.doubts.items():
        return f"lines fit the {component} order, but {doubt}"
    knocks = any(each.comb.depth >= _KNOCKING_DEPTH for each in evidence.others)
    if (kurtosis := evidence.spectra.kurtosis) > IMPULSIVE and not knocks:
        return f"there are impacts (kurtosis {kurtosis:.1f}), but in no component's rhythm"
    return None
