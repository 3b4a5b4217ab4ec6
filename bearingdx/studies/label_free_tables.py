"""The tables of the label-free study, from the outcome of each diagnosis."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from bearingdx.datasets.other_sources import SOURCES
from bearingdx.diagnosis.evidence import DEEP
from bearingdx.diagnosis.severity import SEVERITIES
from bearingdx.reporting.study.page import Cell, Table
from bearingdx.studies.made_cases import SPOILT

Outcome = dict[str, Any]
Test = Callable[[Outcome], bool]
Columns = Mapping[str, tuple[str, Test]]
_RACES = ("inner", "outer")


def _right(outcome: Outcome, key: str = "faults") -> bool:
    return any(fault in outcome["truth"] for fault in outcome[key][:1])


def _wrong(outcome: Outcome, key: str = "faults") -> bool:
    return bool(outcome[key]) and not _right(outcome, key)


def _too_many(outcome: Outcome, key: str = "faults") -> bool:
    return _right(outcome, key) and any(fault not in outcome["truth"] for fault in outcome[key])


def _is(group: str, *truths: str) -> Test:
    return lambda o: o["group"].startswith(group) and (not truths or o["truth"] in truths)


def _sound(outcome: Outcome) -> bool:
    return outcome["truth"] == "healthy" and outcome["group"] != "gearbox"


_FILES: Columns = {"files": ("Signals", lambda _: True)}
_VERDICTS: Columns = {
    "healthy": ("Called healthy", lambda o: o["verdict"] == "healthy"),
    "inconclusive": ("Inconclusive", lambda o: o["verdict"] == "inconclusive"),
}
_COUNTS: Columns = {
    **_FILES,
    "right_first": ("Right component first", _right),
    "exactly": (
        "All components and no other",
        lambda o: {*o["faults"]} == {*o["truth"].split("+")},
    ),
    "too_many": ("A component too many", _too_many),
    "wrong_first": ("Wrong component first", _wrong),
    **_VERDICTS,
    "baseline_right_first": ("Kurtogram: right first", lambda o: _right(o, "baseline")),
    "baseline_too_many": ("Kurtogram: one too many", lambda o: _too_many(o, "baseline")),
    "baseline_wrong_first": ("Kurtogram: wrong first", lambda o: _wrong(o, "baseline")),
}
_ROWS: dict[str, Test] = {
    "CWRU drive end, clearly diagnosable": lambda o: o["grade"].startswith("Y"),
    "CWRU drive end, all": _is("cwru_drive"),
    "CWRU fan end": _is("cwru_fan"),
    "MFPT": _is("mfpt"),
    "XJTU-SY, faulty": _is("xjtu_sy", "outer"),
    "IMS, from the onset": _is("ims", "outer"),
    "HIT-SM, faulty": _is("hit_sm", *_RACES),
    "ADI, race faults": _is("adi", *_RACES),
    "ADI, ball faults": _is("adi", "ball"),
    "IMS, stopped": _is("ims", "stopped"),
    "Sound: CWRU": _is("cwru", "healthy"),
    "Sound: XJTU-SY": _is("xjtu_sy", "healthy"),
    "Sound: IMS bearing 1": lambda o: o["group"] == "ims" and _sound(o),
    "Sound: HIT-SM": _is("hit_sm", "healthy"),
    "Sound: ADI": _is("adi", "healthy"),
    "Sound: these five": lambda o: _sound(o) and o["group"] != "ims_others",
    "Sound: IMS bearings 2 to 4": _is("ims_others"),
    "Gearbox, with five bearings assumed": _is("gearbox"),
}


def tally(
    key: str,
    title: str,
    rows: Mapping[str, Sequence[Outcome]],
    columns: Columns = _COUNTS,
    note: str = "",
) -> Table:
    cells = {
        name: [_cell(sum(map(test, own))) for _, test in columns.values()]
        for name, own in rows.items()
        if own
    }
    return Table(key, title, {name: heading for name, (heading, _) in columns.items()}, cells, note)


def rigs(real: Sequence[Outcome]) -> Table:
    rows = {name: list(filter(test, real)) for name, test in _ROWS.items()}
    note = "On a sound recording, any component is a wrong one."
    return tally("real", "Public recordings", rows, note=note)


def knocks(outcomes: Sequence[Outcome]) -> Table:
    rows = {kind: [o for o in outcomes if o["grade"] == kind] for kind in SOURCES}
    rows |= {
        f"All, on {on} sound recordings": [o for o in outcomes if o["name"] == on]
        for on in ("simulated", "real")
    }
    columns: Columns = {
        **_FILES,
        "named": ("A component named", _wrong),
        "other": ("Another source reported", lambda o: bool(o["other"])),
        **_VERDICTS,
        "baseline_named": ("Kurtogram: a component named", lambda o: _wrong(o, "baseline")),
    }
    title = "Simulated sources, undeclared, at rates that are no component's"
    return tally("knocks", title, rows | {"All": outcomes}, columns)


def spoilt(outcomes: Sequence[Outcome]) -> Table:
    def right(outcome: Outcome) -> bool:
        return _right(outcome) or outcome["verdict"] == outcome["truth"]

    columns: Columns = {
        **_FILES,
        "right": ("Still right", right),
        "inconclusive": _VERDICTS["inconclusive"],
        "wrong": ("Wrong", lambda o: not right(o) and o["verdict"] != "inconclusive"),
    }
    rows = {way: [each for each in outcomes if each["grade"] == way] for way in SPOILT}
    return tally("spoilt", "Recordings that were right, after being spoilt", rows, columns)


def unbalance(real: Sequence[Outcome]) -> Table:
    balances = {"Balanced": ["BaLo"], "Light": ["VLIL", "LImL"], "Heavy": ["HImL", "VHIL"]}
    sound = list(filter(_is("adi", "healthy"), real))
    rows = {name: [o for o in sound if o["grade"] in own] for name, own in balances.items()}
    named: Columns = {"named": ("Unbalance named", lambda o: "unbalance" in o["other"])}
    return tally("unbalance", "Unbalance on the ADI rig", rows, {**_FILES, **named})


def life(real: Sequence[Outcome]) -> Table:
    """Each unbroken run of one severity."""
    running = [o for o in real if o["group"] == "ims" and o["truth"] != "stopped"]
    runs = [list(run) for _, run in groupby(running, lambda o: o["severity"] or o["verdict"])]
    rows = {
        run[0]["name"]: [_cell(run[0]["severity"] or run[0]["verdict"]), _cell(len(run))]
        for run in runs
    }
    note = f"The severities are {', '.join(SEVERITIES)}."
    return Table(
        "life",
        "IMS bearing 1, from each date",
        {"state": "State", "files": "Snapshots"},
        rows,
        note,
    )


def rigs_left_out(real: Sequence[Outcome]) -> Table:
    """Fit the one threshold of depth without each rig, and try it on that rig."""
    depths: dict[str, tuple[list[float], list[float]]] = {}
    for each in real:
        sound, faulty = depths.setdefault(each["group"].partition("_")[0], ([], []))
        if _sound(each):
            sound.append(max(each["depths"].values(), default=0))
        elif each["truth"] in _RACES:
            faulty.append(each["depths"].get(each["truth"], 0))
    depths = {rig: own for rig, own in depths.items() if any(own)}
    rows = {}
    for rig, (sound, faulty) in depths.items() if len(depths) > 1 else ():
        limit = _fit_limit([own for name, own in depths.items() if name != rig])
        alarms, found = (sum(depth >= limit for depth in own) for own in (sound, faulty))
        counts = map(_cell, (len(sound), alarms, len(faulty), found))
        rows[rig] = [Cell(f"{limit:.2f}", limit), *counts]
    columns = {"limit": "Depth fitted on the others", "sound": "Sound", "alarms": "Over it"}
    columns |= {"faulty": "Race faults", "found": "Over it too"}
    note = f"By depth and significance alone. The product's threshold is {DEEP}."
    return Table("left_out", "Leaving one rig out", columns, rows, note)


def _fit_limit(others: Sequence[tuple[list[float], list[float]]]) -> float:
    """The middle of the limits with the fewest false alarms and misses together."""
    limits = np.arange(5, 100) / 100
    sound, faulty = (np.concatenate(own)[:, None] for own in zip(*others, strict=True))
    errors = (sound >= limits).sum(axis=0) + (faulty < limits).sum(axis=0)
    return float(np.median(limits[errors == errors.min()]))


def files(real: Sequence[Outcome]) -> Table:
    columns = {"truth": "Known state", "verdict": "Verdict", "faults": "Components"}
    columns |= {"severity": "Severity", "other": "Other sources", "reason": "Why"}
    rows = {each["name"]: [_cell(each[key]) for key in columns] for each in real}
    return Table("files", "Each recording", columns, rows, main=False)


def _cell(value: Any) -> Cell:
    return Cell(
        ", ".join(value) if isinstance(value, list) else "" if value is None else str(value), value
    )
