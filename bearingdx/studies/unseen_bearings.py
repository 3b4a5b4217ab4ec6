"""Inner, outer and ball faults on CWRU bearings that were never trained on.

The protocol is that of Vieira et al., arXiv 2509.22267.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

import numpy as np

from bearingdx.params.file import vary_params
from bearingdx.reporting.study.page import Cell, Chapter, StudyReport, Table
from bearingdx.signal import Array
from bearingdx.signal.noise import derive_seed
from bearingdx.studies import comparison, contenders
from bearingdx.studies.contenders import FIRST_SEED, OURS, PAPERS, PLAIN
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, job_of

DATASET = "cwru"
FAULTS = ("inner", "outer", "ball")
# Windows of each signal; and the splits for ours and the baseline, and for the papers' methods.
BUDGETS = {"quick": (4, 4, 1), "default": (10, 50, 2), "full": (10, 100, 100)}
_DATA = (
    *("dataset.ends=[drive, fan]", "dataset.loads=[0, 1, 2, 3]", "dataset.healthy=false"),
    *("segment.split=bearing", "segment.window=12000"),
    # No noise is added here, so the expert for noisy windows would never be asked.
    f"method.{OURS}.decompose.augment.noisy=0",
)
PROTOCOL = (
    "Both sensors of 72 files give 144 signals, cut into windows of 1 s. A signal is faulty if its "
    "sensor is at the faulty end, and else healthy. Of each end and fault, one size is drawn for "
    "the test, and the other two train and validate. The healthy signals of one sensor train, and "
    "those of the other test; each draw is used both ways round. The papers' methods are trained "
    "once for each fault, against the rest. The protocol's authors report 0.855 for their best "
    "model (Vieira et al., arXiv 2509.22267)."
)


def splits() -> Iterator[tuple[int, list[str]]]:
    """The seed and the test bearings of each of the protocol's 100 splits."""
    for seed in range(FIRST_SEED, FIRST_SEED + 50):
        rng = np.random.default_rng(derive_seed(seed, "unseen"))
        faulty = [
            f"{end}{fault}_{rng.choice([7, 14, 21]):03}"
            for end, fault in product(("", "fan_"), FAULTS)
        ]
        yield from ((seed, [*faulty, healthy]) for healthy in ("healthy", "fan_healthy"))


def plan(setup: Setup) -> dict[str, Job]:
    windows, ours, theirs = BUDGETS[setup.budget]
    fewer = ["dataset.loads=[0]"] if setup.budget == "quick" else []
    base = vary_params(setup.cwru, [*_DATA, f"segment.windows_per_recording={windows}", *fewer])
    jobs = {}
    for number, (seed, groups) in enumerate(islice(splits(), ours), start=1):
        chains = {"fault": (OURS, PLAIN), **dict.fromkeys(FAULTS * (number <= theirs), PAPERS)}
        for label, methods in chains.items():
            own = [f"seed={seed}", f"segment.test_groups={groups}", f"dataset.label_by={label}"]
            trials = [contenders.trial(base, each, own, budget=setup.budget) for each in methods]
            jobs[f"split {number}, by {label}"] = job_of(LEAK_FREE, trials)
    return jobs


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    windows, ours, theirs = BUDGETS[setup.budget]
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for record in (record for job in results.values() for record in job):
        for fault in record["auroc"].keys() & FAULTS:
            found[record["row"]][fault].append(record["auroc"][fault])
    areas = {method: np.array([own[fault] for fault in FAULTS]) for method, own in found.items()}

    def table(key: str, title: str, methods: tuple[str, ...], count: int) -> Table:
        rows = {
            method: [
                Cell.spread(values[:count], ".3f")
                for values in (areas[method].mean(axis=0), *areas[method])
            ]
            for method in methods
        }
        columns = {"macro": "Mean", **{fault: fault.capitalize() for fault in FAULTS}}
        return Table(key, title, columns, rows, "Guessing gives 0.5.")

    items: list[str | Table] = [
        table("auroc", f"AUROC over {ours} splits", (OURS, PLAIN), ours),
        table("shared_splits", f"AUROC over the first {theirs}", (OURS, PLAIN, *PAPERS), theirs),
        PROTOCOL,
        contenders.ABOUT,
    ]
    return StudyReport(
        title="Unseen bearings",
        source=comparison.credit(setup.cwru),
        scope=f"{ours} of the protocol's 100 splits, and {theirs} for the papers' methods, with "
        f"{windows} windows of each signal{' at one load' * (setup.budget == 'quick')}. "
        f"{'' if setup.budget == 'full' else contenders.SMALLER}".strip(),
        sections=[Chapter("Results", items)],
        extra={"methods": {method: _summary(own) for method, own in areas.items()}},
    )


def _summary(areas: Array) -> dict[str, Any]:
    by_fault = dict(zip(FAULTS, areas.mean(axis=1).tolist(), strict=True))
    return {"macro_auroc": float(areas.mean()), "auroc": by_fault, "splits": areas.shape[1]}
