"""Diagnosis without a model, on every public recording at hand and on simulated signals."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.datasets.other_sources import SOURCES
from bearingdx.datasets.source import source_folder
from bearingdx.diagnosis.evidence import SIGNIFICANT
from bearingdx.diagnosis.label_free import diagnose
from bearingdx.files import hash_file
from bearingdx.reporting.study.page import Chapter, StudyReport, Table
from bearingdx.signal.recording import Recording
from bearingdx.studies import label_free_tables as tables
from bearingdx.studies.contenders import FIRST_SEED
from bearingdx.studies.known_cases import Case, find_cases
from bearingdx.studies.kurtogram import kurtogram_faults
from bearingdx.studies.label_free_tables import Outcome
from bearingdx.studies.made_cases import SPOILT, simulate, with_knock
from bearingdx.studies.setup import Job, Setup

DATASET = "cwru"
NOISES = ("noise", "noise with shaft harmonics")
COMPOUND = ("cage", *map("+".join, combinations(COMPONENTS, 2)), "+".join(COMPONENTS))
STATES = (*NOISES, *COMPONENTS[:3], *COMPOUND)
# Signals of each noise, and of each simulated fault; and one in so many real ones is altered.
BUDGETS = {"quick": (20, 2, 40), "default": (500, 30, 3), "full": (5000, 300, 1)}
_MODULES = tuple(
    f"bearingdx.{name}"
    for name in (
        "diagnosis.label_free",
        "studies.known_cases",
        "studies.made_cases",
        "studies.kurtogram",
    )
)


def plan(setup: Setup) -> dict[str, Job]:
    noises, faults, every = BUDGETS[setup.budget]
    jobs = {}
    for state in (*STATES, "healthy"):
        count = noises if state in NOISES else faults
        jobs[state] = Job(_run_simulated, (state, count), [state, count, FIRST_SEED], _MODULES)
    if source := setup.real and dict(setup.real.dataset)["source"]:
        cases = find_cases(source_folder(Path(), source, "public"))
        for group, own in groupby(cases, lambda case: case.group):
            files = list(own)
            recipe = [every, FIRST_SEED, [[case.name, hash_file(case.path)] for case in files]]
            jobs[group] = Job(_run_real, (files, every), recipe, _MODULES)
    return jobs


def _run_real(_: Path, cases: Sequence[Case], every: int) -> list[Outcome]:
    """Those that are right as recorded are also spoilt or, if sound, given knocks."""
    outcomes = []
    for number, case in enumerate(cases):
        channels = case.read()
        outcome = _outcome(channels, case.group, case.truth, baseline=True)
        outcomes.append(outcome | {"name": case.name, "grade": case.grade})
        if number % every or case.group in ("gearbox", "ims_others"):
            continue
        if case.truth == outcome["verdict"] == "healthy":
            outcomes += _knocked(channels[0], outcome["rpm"], "real")
        if case.truth in (outcome["verdict"], *outcome["faults"][:1]):
            for way, spoil in SPOILT.items():
                spoilt = _outcome(list(map(spoil, channels)), "spoilt", case.truth)
                outcomes.append(spoilt | {"name": case.name, "grade": way})
    return outcomes


def _run_simulated(_: Path, state: str, count: int) -> list[Outcome]:
    outcomes = []
    for each in simulate(state, range(FIRST_SEED, FIRST_SEED + count)):
        outcomes.append(_outcome([each], "simulated", state, baseline=True))
        if state == "healthy":
            outcomes += _knocked(each, outcomes[-1]["rpm"], "simulated")
    return outcomes


def _knocked(sound: Recording, rpm: float, on: str) -> Iterator[Outcome]:
    for kind in SOURCES:
        if knocked := with_knock(sound, kind, rpm / 60, FIRST_SEED):
            outcome = _outcome([knocked], "knock", "healthy", baseline=True)
            yield outcome | {"name": on, "grade": kind}


def _outcome(
    channels: list[Recording], group: str, truth: str, *, baseline: bool = False
) -> Outcome:
    found = diagnose(channels)
    said = {key: getattr(found, key) for key in ("verdict", "faults", "reason", "severity", "rpm")}
    clear = {k: own.depth for k, own in found.evidence.items() if own.significance >= SIGNIFICANT}
    return said | {
        "group": group,
        "truth": truth,
        "grade": "",
        "depths": clear,
        "other": [each.kind for each in found.other],
        "baseline": kurtogram_faults(channels) if baseline else None,
    }


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    outcomes = [outcome for job in results.values() for outcome in job]
    real = [each for each in outcomes if each["group"] not in ("simulated", "knock", "spoilt")]
    made = {
        state: [o for o in results[state] if o["group"] == "simulated"]
        for state in ("healthy", *STATES)
    }
    made["Cage and compound, together"] = [each for state in COMPOUND for each in made[state]]
    knocks = tables.knocks([each for each in outcomes if each["group"] == "knock"])
    sections = [
        Chapter("Simulated signals", [tables.tally("simulated", "Simulated signals", made), knocks])
    ]
    if real:
        about = (
            "Each is diagnosed at its nominal speed, with all of its bearing's channels. All these "
            "rigs were in view during the design. The XJTU-SY states are model-labelled."
        )
        spoilt = tables.spoilt([each for each in outcomes if each["group"] == "spoilt"])
        shown = [
            tables.rigs(real),
            tables.rigs_left_out(real),
            tables.life(real),
            tables.unbalance(real),
        ]
        items: list[str | Table] = [
            about,
            *(table for table in (*shown, spoilt, tables.files(real)) if table.rows),
        ]
        sections.insert(0, Chapter("Public recordings", items))
    noises, faults, every = BUDGETS[setup.budget]
    return StudyReport(
        title="Diagnosis without labels",
        source="Data: the Case Western Reserve University Bearing Data Center, graded by Smith and "
        "Randall; XJTU-SY; the IMS Bearing Data Set; MFPT; HIT-SM; the Motor Fault Sample Dataset "
        "of Analog Devices; and SpectraQuest's gearbox data, as far as they lie below the source."
        if real
        else "No public recordings were found; --source adds those that lie below a folder.",
        scope=f"{len(real)} public recordings, of which one in {every} is also altered; "
        f"{noises} of each simulated noise, and {faults} of each simulated state.",
        sections=sections,
        simulated=True,
    )
