"""Decide which families of lines show a fault, by their size beside their significance."""

from dataclasses import dataclass, replace

import numpy as np

from bearingdx.diagnosis.bursts import PRECISION, find_bursts
from bearingdx.diagnosis.families import Family, find_families
from bearingdx.diagnosis.sources import SYNCHRONOUS, UNKNOWN, Sources
from bearingdx.signal import Array
from bearingdx.signal.combs import Comb, measure
from bearingdx.signal.envelopes import WHITENED, Spectra
from bearingdx.signal.lines import Lines

FAULT = 2.5
"""The score of a comb that has just the depth and the significance to name a component."""
DEEP = 0.27
"""New bearings have lines too, but seldom this deep. ``study label-free`` tries it on each rig."""
SIGNIFICANT = 11
"""In standard deviations of the floor. Combs in random bursts of impacts reach 10."""
IMPULSIVE = 8.0
"""Sound bearings on a busy rig reach a kurtosis of 7."""

# A family leaves stray combs of up to this share of its depth in the same band.
_STRAYS = 0.45
# Humps gather more noise than lines do, so bursts need this many times the depth.
_IN_BURSTS = 2
# An impact rings for as long at any speed, so its depth falls with the speed. DEEP was set on
# shafts of this speed and more.
_SLOWEST_HZ = 10
# Unequal elements strike these unequally, which shows as the cage's comb. A belt is as uneven.
_IN_CAGE_RHYTHM = {"outer", "ball", UNKNOWN}


@dataclass(frozen=True)
class Evidence:
    """What one channel shows."""

    spectra: Spectra
    sources: Sources
    components: dict[str, Comb]
    scores: dict[str, float]
    faults: list[str]
    """The deepest first."""
    others: list[Family]
    """The deep rhythms of every other source."""
    doubts: dict[str, str]
    """Why a component is not named although its comb could be a fault's."""
    in_bursts: bool = False


def weigh(spectra: Spectra, sources: Sources) -> Evidence:
    components: dict[str, Comb] = {}
    scores: dict[str, float] = {}
    faults: list[str] = []
    others, doubts, deeper = [], {}, list[Family]()
    for family in find_families(spectra, sources):
        comb, source = family.comb, family.source
        if source not in sources.orders:
            if _score(comb, DEEP) >= FAULT:
                others.append(family)
        elif source not in faults:
            least = DEEP
            if faults and not (source == "cage" and _IN_CAGE_RHYTHM & {*faults}):
                # A fault of depth d holds about d / 2 of the power, which dilutes a further one.
                least *= 1 - min(components[faults[0]].depth, 1) / 2
            own = _above_strays(family, deeper, spectra)
            if (score := _score(own, least)) < FAULT <= _score(comb, least):
                doubts[source] = "a far stronger rhythm could cause them"
            elif score >= FAULT and _lacks_sidebands(Family(own, source), sources):
                doubts[source], score = "they lack the sidebands of a defect that turns", 0
            elif score < FAULT and own.depth >= DEEP:
                doubts[source] = "they stand too little out of the noise; record for longer"
            elif score < FAULT and (cause := _diluted(comb, others, sources)):
                doubts[source] = cause
            if score >= FAULT:
                faults.append(source)
            if score >= FAULT or source not in components:
                components[source], scores[source] = own if score >= FAULT else comb, score
        if comb.significance >= SIGNIFICANT:
            deeper.append(family)
    components = {component: components[component] for component in sources.orders}
    return _with_bursts(Evidence(spectra, sources, components, scores, faults, others, doubts))


def _score(comb: Comb, least_depth: float) -> float:
    return FAULT * min(comb.depth / least_depth, comb.significance / SIGNIFICANT)


def _above_strays(family: Family, deeper: list[Family], spectra: Spectra) -> Comb:
    """The comb in those bands alone in which it cannot be a stray of the ``deeper`` families."""
    depths = family.comb.depths
    for each in deeper:
        share: float | Array = _STRAYS
        if each.source == SYNCHRONOUS:
            # Whitening lifts quiet frequencies, where a light knock in each turn takes on the
            # rhythm of the elements that happen to carry it.
            share = np.where([view == WHITENED for view, _, _ in spectra.bands], 1, _STRAYS)
        elif family.source == "cage":
            share = float(each.source in _IN_CAGE_RHYTHM)
        depths = depths * (depths > share * each.comb.depths)
    return replace(family.comb, depths=depths)


def _diluted(comb: Comb, others: list[Family], sources: Sources) -> str | None:
    """Why a clear comb may be shallow though its defect is large, if it may."""
    if comb.significance < SIGNIFICANT:
        return None
    taken = max((each.comb.depths[comb.band] / 2 for each in others), default=0)
    if comb.depth >= DEEP * (1 - taken):
        return "a stronger source in their band hides their size"
    sharp = comb.significances[comb.band].min() >= SIGNIFICANT
    if sharp and comb.depth >= DEEP * sources.shaft_hz / _SLOWEST_HZ:
        return "on so slow a shaft even hard impacts hold little of the power"
    return None


def _lacks_sidebands(family: Family, sources: Sources) -> bool:
    """A defect that turns passes in and out of the load zone. Under a pure thrust it does not.

    So an inner race may do without sidebands if the speed is measured. Steady knocks at a ball's
    order are far more often a gear's or a drive's.
    """
    comb = family.comb
    if family.source == "ball":
        return "cage" in sources.orders and not (comb.has_sidebands or comb.spread)
    measured = sources.speed.found and not sources.speed.lacks_first
    return family.source == "inner" and not (comb.has_sidebands or measured)


def _with_bursts(evidence: Evidence) -> Evidence:
    """Name the ball if impacts that no comb accounts for come in bursts at its order."""
    spectra, sources = evidence.spectra, evidence.sources
    # Bursts come and go with the cage, so its comb is no other explanation.
    explained = {*evidence.faults, *(each.source for each in evidence.others)} - {
        "cage",
        SYNCHRONOUS,
    }
    if explained or "ball" not in sources.orders or spectra.kurtosis <= IMPULSIVE:
        return evidence
    bursts = find_bursts(spectra, sources.expected("ball"))
    least = _IN_BURSTS * DEEP
    if not bursts or bursts.depth < least or sources.error("ball", bursts.order) > PRECISION:
        return evidence
    depths = bursts.depth * (np.arange(len(spectra.bands)) == bursts.band)
    comb = replace(measure(Lines(spectra), bursts.order), depths=depths)
    return replace(
        evidence,
        components=evidence.components | {"ball": comb},
        scores=evidence.scores | {"ball": FAULT * bursts.depth / least},
        faults=["ball"],
        in_bursts=True,
    )
