"""Diagnosis without a model, on every public recording at hand and on simulated signals."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, groupby
from pathlib import Path
from typing import Any

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.datasets.source import source_folder
from bearingdx.diagnosis.label_free import diagnose
from bearingdx.files import hash_file
from bearingdx.reporting.study.page import Cell, Chapter, StudyReport, Table
from bearingdx.signal.recording import Recording
from bearingdx.studies.contenders import FIRST_SEED
from bearingdx.studies.known_cases import Case, find_cases, simulate
from bearingdx.studies.setup import Job, Setup

DATASET = "cwru"
NOISES = ("noise", "noise with shaft harmonics")
COMPOUND = ("cage", *map("+".join, combinations(COMPONENTS, 2)), "+".join(COMPONENTS))
# Signals of each noise, and of each simulated fault.
BUDGETS = {"quick": (20, 2), "default": (500, 30), "full": (5000, 300)}
_MODULES = ("bearingdx.diagnosis.label_free", "bearingdx.studies.known_cases")

Result = dict[str, Any]
Test = Callable[[Result], bool]


def plan(setup: Setup) -> dict[str, Job]:
    noises, faults = BUDGETS[setup.budget]
    jobs = {}
    for state in (*NOISES, *COMPONENTS[:3], *COMPOUND):
        count = noises if state in NOISES else faults
        jobs[state] = Job(_run_simulated, (state, count), [state, count, FIRST_SEED], _MODULES)
    if source := setup.real and dict(setup.real.dataset)["source"]:
        cases = find_cases(source_folder(Path(), source, "public"))
        for group, own in groupby(sorted(cases, key=lambda c: c.group), lambda c: c.group):
            files = list(own)
            recipe = [[case.name, hash_file(case.path)] for case in files]
            jobs[group] = Job(_run_real, (files,), recipe, _MODULES)
    return jobs


def _run_real(_: Path, cases: Sequence[Case]) -> list[Result]:
    return [
        _outcome(case.read(), case.group, case.truth) | {"name": case.name, "grade": case.grade}
        for case in cases
    ]


def _run_simulated(_: Path, state: str, count: int) -> list[Result]:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    return [_outcome(each, "simulated", state) for each in simulate(state, seeds)]


def _outcome(recording: Recording, group: str, truth: str) -> Result:
    found = diagnose(recording)
    said = {"verdict": found.verdict, "faults": found.faults, "reason": found.reason}
    return {"group": group, "truth": truth, "grade": "", **said}


def _exactly(outcome: Result) -> bool:
    return set(outcome["faults"]) == set(outcome["truth"].split("+"))


def _first(right: bool) -> Test:
    return lambda o: any((fault in o["truth"]) == right for fault in o["faults"][:1])


_COUNTS: dict[str, tuple[str, Test]] = {
    "files": ("Signals", lambda o: True),
    "right_first": ("Right component first", _first(right=True)),
    "exactly": ("All components and no other", _exactly),
    "wrong_first": ("Wrong component first", _first(right=False)),
    "healthy": ("Called healthy", lambda o: o["verdict"] == "healthy"),
    "inconclusive": ("Inconclusive", lambda o: o["verdict"] == "inconclusive"),
}
_REAL: dict[str, Test] = {
    "CWRU drive end, clearly diagnosable": lambda o: o["grade"].startswith("Y"),
    "CWRU drive end, all": lambda o: o["group"] == "cwru_drive",
    "CWRU fan end": lambda o: o["group"] == "cwru_fan",
    "MFPT": lambda o: o["group"] == "mfpt",
    "XJTU-SY, faulty": lambda o: (o["group"], o["truth"]) == ("xjtu_sy", "outer"),
    "IMS, from the onset": lambda o: (o["group"], o["truth"]) == ("ims", "outer"),
    "IMS, stopped": lambda o: o["truth"] == "stopped",
    "Healthy: CWRU, XJTU-SY and IMS": lambda o: o["truth"] == "healthy",
}


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    outcomes = [outcome for job in results.values() for outcome in job]
    real = [outcome for outcome in outcomes if outcome["group"] != "simulated"]
    made = {state: results[state] for state in (*NOISES, *COMPONENTS[:3], *COMPOUND)}
    made["Cage and compound, together"] = [each for state in COMPOUND for each in results[state]]
    sections = [Chapter("Simulated signals", [_tally("simulated", "Simulated signals", made)])]
    if real:
        rows = {name: list(filter(test, real)) for name, test in _REAL.items()}
        each = Table(
            "files",
            "Each recording",
            {"truth": "Known state", "verdict": "Verdict", "faults": "Components", "reason": "Why"},
            {
                o["name"]: [
                    *(Cell(o[key], o[key]) for key in ("truth", "verdict")),
                    Cell(", ".join(o["faults"]), o["faults"]),
                    Cell(o["reason"], o["reason"]),
                ]
                for o in real
            },
            main=False,
        )
        about = (
            "Each is diagnosed at its nominal speed. The fan-end files were first opened after the "
            "design was fixed; all others shaped it. The XJTU-SY states are model-labelled."
        )
        table = _tally("real", "Public recordings", rows)
        sections.insert(0, Chapter("Public recordings", [table, about, each]))
    noises, faults = BUDGETS[setup.budget]
    return StudyReport(
        title="Diagnosis without labels",
        source="Data: the Case Western Reserve University Bearing Data Center, graded by Smith and "
        "Randall; XJTU-SY; the IMS Bearing Data Set; and MFPT, as far as they lie below the source."
        if real
        else "No public recordings were found; --source adds those that lie below a folder.",
        scope=f"{len(real)} public recordings, {noises} of each simulated noise, and {faults} of "
        "each simulated fault.",
        sections=sections,
        simulated=True,
    )


def _tally(key: str, title: str, rows: Mapping[str, Sequence[Result]]) -> Table:
    counts = {
        name: [sum(map(test, own)) for _, test in _COUNTS.values()]
        for name, own in rows.items()
        if own
    }
    cells = {name: [Cell(str(count), count) for count in own] for name, own in counts.items()}
    return Table(key, title, {name: heading for name, (heading, _) in _COUNTS.items()}, cells)
