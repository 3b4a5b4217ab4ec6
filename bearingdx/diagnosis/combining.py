"""One diagnosis from what each channel shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bearingdx.diagnosis.evidence import DEEP, FAULT, SIGNIFICANT, Evidence
from bearingdx.diagnosis.low_orders import low_order_fault
from bearingdx.diagnosis.result import ComponentEvidence, Diagnosis, Rhythm
from bearingdx.diagnosis.severity import SEVERITIES, advise, grade
from bearingdx.diagnosis.sources import SYNCHRONOUS
from bearingdx.signal.levels import measure_levels
from bearingdx.signal.recording import Recording

# A fault on any channel is a fault, and a doubt on any is a doubt.
_PRECEDENCE = ("healthy", "inconclusive", "fault")
# Two channels measure one rhythm to within this share.
_SAME_RHYTHM = 0.01


class Reading(NamedTuple):
    recording: Recording
    verdict: str
    reason: str
    evidence: Evidence | None = None
    """None if the channel could not be examined."""

    @property
    def faults(self) -> list[str]:
        return self.evidence.faults if self.evidence and self.verdict == "fault" else []

    @property
    def rank(self) -> tuple[int, bool, float]:
        combs = self.evidence.components if self.evidence else {}
        depths = [combs[each].depth for each in self.faults or combs]
        return _PRECEDENCE.index(self.verdict), bool(self.faults), max(depths, default=0)


def combine(readings: Sequence[Reading], rpm: float, machine: str | None) -> Diagnosis:
    """``rpm`` is as stated."""
    readings = [_without_sidebands(each, readings) for each in readings]
    leader, *_ = ranked = sorted(readings, key=lambda each: each.rank, reverse=True)
    levels = measure_levels([each.recording for each in ranked], machine)
    examined = [(each, each.evidence) for each in ranked if each.evidence]
    evidence: dict[str, ComponentEvidence] = {}
    for component in examined[0][1].components if examined else ():
        reading, own = max(
            examined, key=lambda pair: (component in pair[0].faults, pair[1].scores[component])
        )
        evidence[component] = _describe(component, reading, own)
    named = dict.fromkeys(component for each in ranked for component in each.faults)
    grades = [
        grade(own.components[component], own.spectra, levels.zone)
        for reading, own in examined
        for component in reading.faults
    ]
    severity = max(grades, key=SEVERITIES.index, default=None)
    other = _other_rhythms(examined, machine, faulty=bool(named))
    speed = examined[0][1].sources.speed if examined else None
    measured = speed.ratio if speed and speed.found and not speed.disputed else None
    on_one = len(readings) > 1 and any(each.reason != leader.reason for each in readings)
    name = str(leader.recording.channel).removeprefix("channel ")
    return Diagnosis(
        verdict=leader.verdict,
        faults=list(named),
        reason=f"channel {name}: " * on_one + leader.reason,
        rpm=round(rpm * measured, 2) if measured else rpm,
        levels=levels,
        action=advise(leader.verdict, severity, [each.kind for each in other], levels.zone),
        severity=severity,
        other=other,
        channel=leader.recording.channel,
        rpm_refined=bool(measured),
        evidence=evidence,
        recording=leader.recording,
        spectra=leader.evidence.spectra if leader.evidence else None,
    )


def _without_sidebands(reading: Reading, readings: Sequence[Reading]) -> Reading:
    """One axis can show a defect's sideband more deeply than its carrier, which another shows."""
    own = reading.evidence
    if own is None or not reading.faults:
        return reading
    sources = own.sources
    carriers = [
        (name, each.evidence.components[name].order)
        for each in readings
        if each.evidence and each is not reading
        for name in each.faults
    ]

    def is_sideband(component: str) -> bool:
        order = own.components[component].order
        return any(
            name != component
            and sources.is_sideband(order, carrier)
            and sources.error(name, carrier) < sources.error(component, order)
            for name, carrier in carriers
        )

    doubts = dict.fromkeys(filter(is_sideband, own.faults), "they are sidebands of another defect")
    faults = [each for each in own.faults if each not in doubts]
    return reading._replace(evidence=replace(own, faults=faults, doubts=own.doubts | doubts))


def _describe(component: str, reading: Reading, evidence: Evidence) -> ComponentEvidence:
    comb, sources = evidence.components[component], evidence.sources
    view, low, high = evidence.spectra.bands[comb.band]
    if component in reading.faults:
        note = "bursts, summed over broad humps" if evidence.in_bursts else "deep and clear lines"
    elif component in evidence.doubts:
        note = f"its lines fit, but {evidence.doubts[component]}"
    elif evidence.scores[component] >= FAULT:
        note = "deep lines, but the speed or their source is in doubt"
    elif not comb.depth or comb.significance < SIGNIFICANT:
        note = "no clear comb of its own"
    else:
        note = f"clear lines, but under the depth of {DEEP} that new bearings can reach"
    return ComponentEvidence(
        score=round(evidence.scores[component], 2),
        depth=round(comb.depth, 3),
        significance=round(comb.significance, 1),
        expected_hz=round(sources.expected(component) * sources.shaft_hz, 3),
        found_hz=round(comb.order * sources.shaft_hz, 3),
        # The deepest band changes from one recording to the next, which would make a trend jump.
        harmonics=[round(float(each), 1) for each in comb.significances.max(axis=0)],
        sidebands=[round(float(each), 1) for each in comb.sidebands.max(axis=0)],
        band_hz=(round(low), round(high)),
        view=view,
        channel=reading.recording.channel,
        note=note,
    )


def _other_rhythms(
    examined: Sequence[tuple[Reading, Evidence]], machine: str | None, *, faulty: bool
) -> list[Rhythm]:
    """What the low orders show where the machine shakes most; then the envelopes', by depth."""
    if not examined:
        return []
    sources = examined[0][1].sources
    shaft_hz, rhythms = sources.shaft_hz * sources.speed.ratio, list[Rhythm]()
    if sources.speed.found and not sources.speed.disputed:
        found = [
            (fault, reading.recording.channel)
            for reading, _ in examined
            if (fault := low_order_fault(reading.recording, shaft_hz, machine))
        ]
        for fault, channel in sorted(found, key=lambda each: -each[0].velocity)[:1]:
            rhythms.append(
                Rhythm(fault.kind, round(fault.order * shaft_hz, 3), fault.order, channel)
            )
    families = [(family, *pair) for pair in examined for family in pair[1].others]
    for family, reading, evidence in sorted(families, key=lambda each: -each[0].comb.depth):
        order = family.comb.order / sources.speed.ratio
        # A fault's impacts wax and wane once or twice a turn, which is no source of its own.
        if faulty and family.source == SYNCHRONOUS and round(order) <= 2:
            continue
        same = (each for each in rhythms if abs(each.order / order - 1) < _SAME_RHYTHM)
        listed = family.source in sources.declared and family.source in (e.kind for e in rhythms)
        if not listed and not any(each.depth or each.kind == family.source for each in same):
            view, low, high = evidence.spectra.bands[family.comb.band]
            rhythms.append(
                Rhythm(
                    kind=family.source,
                    hz=round(order * shaft_hz, 3),
                    order=round(order, 4),
                    channel=reading.recording.channel,
                    depth=round(family.comb.depth, 3),
                    band_hz=(round(low), round(high)),
                    view=view,
                )
            )
    return rhythms
