"""Train on one motor load of CWRU, and test on each of the other three."""

from collections.abc import Mapping
from itertools import permutations, product
from typing import Any

import numpy as np

from bearingdx.params.file import vary_params
from bearingdx.reporting.study.page import Cell, Chapter, StudyReport, Table
from bearingdx.studies import comparison, contenders
from bearingdx.studies.contenders import FIRST_SEED, OURS, PAPERS, PLAIN
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, job_of

DATASET = "cwru"
LOADS = [f"{load} hp" for load in range(4)]
METHODS = (OURS, PLAIN, *PAPERS)
# Windows of each recording; and the repeats of ours and the baseline, and of the papers' methods.
BUDGETS = {"quick": (12, 1, 1), "default": (60, 2, 1), "full": (120, 10, 10)}


def plan(setup: Setup) -> dict[str, Job]:
    windows, ours, theirs = BUDGETS[setup.budget]
    data = ["dataset.loads=[0, 1, 2, 3]", "dataset.healthy=false", "segment.split=condition"]
    base = vary_params(setup.cwru, [*data, f"segment.windows_per_recording={windows}"])
    jobs = {}
    for repeat, load in product(range(ours), LOADS):
        others = [each for each in LOADS if each != load]
        own = [f"seed={FIRST_SEED + repeat}", f"segment.test_groups={others}"]
        methods = METHODS if repeat < theirs else (OURS, PLAIN)
        trials = [contenders.trial(base, each, own, budget=setup.budget) for each in methods]
        jobs[f"trained on {load}, repeat {repeat + 1}"] = job_of(LEAK_FREE, trials)
    return jobs


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    windows, ours, theirs = BUDGETS[setup.budget]
    pairs = {f"{a} to {b}": (a, b) for a, b in permutations(LOADS, 2)}
    shares: dict[str, dict[str, list[float]]] = {m: {pair: [] for pair in pairs} for m in METHODS}
    for record in (record for job in results.values() for record in job):
        (trained,) = set(LOADS) - set(record["by_condition"])
        for tested, accuracy in record["by_condition"].items():
            shares[record["row"]][f"{trained} to {tested}"].append(accuracy)
    means = {method: np.mean(list(own.values()), axis=0) for method, own in shares.items()}
    worst = {method: np.min(list(own.values()), axis=0) for method, own in shares.items()}

    summary = Table(
        "summary",
        "Accuracy on a load that was not trained on (%)",
        {"mean": "Mean of the 12 pairs", "worst": "Worst pair"},
        {method: [Cell.shares(means[method]), Cell.shares(worst[method])] for method in METHODS},
        "Nine fault classes; guessing gives 11.1.",
    )
    by_pair = Table(
        "pairs",
        "Accuracy by training and test load (%)",
        {method: method for method in METHODS},
        {pair: [Cell.shares(shares[method][pair]) for method in METHODS] for pair in pairs},
        main=False,
    )
    protocol = (
        "Training and validation share the recordings of one load, divided by time. Nothing of "
        "the test loads is seen. The same physical bearings run at every load, so this says "
        "nothing about other bearings."
    )
    return StudyReport(
        title="A new load",
        source=comparison.credit(setup.cwru),
        scope=f"{windows} windows of each recording. Repeats: {ours}, and {theirs} for the papers' "
        f"methods. {'' if setup.budget == 'full' else contenders.SMALLER}".strip(),
        sections=[Chapter("Results", [summary, protocol, contenders.ABOUT, by_pair])],
        extra={"methods": {m: {"accuracy": float(means[m].mean())} for m in METHODS}},
    )
