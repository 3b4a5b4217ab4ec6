"""Every optimiser on the 23 classical functions, as printed and shifted, and on (K, alpha)."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
from scipy.stats import rankdata

from bearingdx.optimisers import OPTIMISERS
from bearingdx.optimisers.functions import FUNCTIONS
from bearingdx.params.file import vary_params
from bearingdx.reporting.study import figures as draw
from bearingdx.reporting.study.page import Cell, Chapter, Picture, StudyReport, Table
from bearingdx.signal import Array
from bearingdx.studies import comparison
from bearingdx.studies.function_runs import iterations_within, run_function
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, Variant, gather, plan_trials

DATASET = "cwru"
METHOD = "csadbo-cnn-bilstm"
# A grid has no room for two points in each of 30 variables.
CONTENDERS = [name for name in OPTIMISERS if name != "grid"]
PLACES = {"printed": "As printed", "shifted": "Shifted"}

# Runs and (population, iterations) on the functions; the same on (K, alpha); the same in words.
BUDGETS = {
    "quick": (2, [(10, 40)], 1, (5, 4), "2 runs of 10 x 40; on (K, alpha), one run of 5 x 4."),
    "default": (
        30,
        [(30, 500)],
        10,
        (10, 20),
        "The papers' 30 runs, cut from 30 x 1000 and 100 x 600 to 30 x 500. On (K, alpha), 10 "
        "runs of the CSADBO paper's 10 x 20.",
    ),
    "full": (
        30,
        [(30, 1000), (100, 600)],
        30,
        (10, 20),
        "30 runs of the CSADBO paper's 30 x 1000 and of the CHBA paper's 100 x 600. On (K, alpha), "
        "30 runs of 10 x 20.",
    ),
}


def _title(name: str, place: str, size: tuple[int, int]) -> str:
    return f"{name} {place}, {size[0]} x {size[1]}"


def plan(setup: Setup) -> dict[str, Job]:
    runs, sizes, repeats, (population, iterations), _ = BUDGETS[setup.budget]
    rows = [
        Variant(
            name,
            (
                f"optimise.optimiser={name}",
                f"optimise.population={population}",
                f"optimise.iterations={iterations_within(name, population, iterations)}",
                "optimise.windows=1",
            ),
            until="optimise",
        )
        for name in OPTIMISERS
    ]
    base = setup.real or vary_params(setup.simulated, ["dataset.bearings=1", "dataset.rpm=[1800]"])
    jobs = plan_trials(base, METHOD, [rows], {LEAK_FREE: None}, repeats)
    modules = {run_function.__module__, *(OPTIMISERS[n].partition(":")[0] for n in CONTENDERS)}
    for size, name, place in product(sizes, FUNCTIONS, PLACES):
        arguments = (name, place == "shifted", CONTENDERS, *size, runs)
        jobs[_title(name, place, size)] = Job(
            run_function, arguments, recipe=arguments, modules=tuple(sorted(modules))
        )
    return jobs


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    _, sizes, repeats, _, scope = BUDGETS[setup.budget]
    summaries, details = [], []
    for size in sizes:
        outcomes = {
            name: {place: results[_title(name, place, size)] for place in PLACES}
            for name in FUNCTIONS
        }
        label = "{}x{}".format(*size)
        summaries.append(Chapter(f"Ranks at {label}", list(_ranks(outcomes, label))))
        details.append(Chapter(f"Each function at {label}", list(_functions(outcomes, label))))
    where = "CWRU" if setup.real else "simulated data; --source uses CWRU"
    settings = _settings(list(results.values())[:repeats], where)
    return StudyReport(
        title="The optimisers compared",
        source="The functions are those of Yao, Liu and Lin (1999). "
        + comparison.credit(setup.real or setup.simulated),
        scope=scope,
        sections=[*summaries, Chapter("The search for (K, alpha)", list(settings)), *details],
        simulated=not setup.real,
    )


def _rank(values: Array) -> Array:
    """Rank along the first axis. Values that agree to ten digits tie."""
    return rankdata(np.vectorize(lambda value: float(f"{value:.10g}"))(values), axis=0)


def _ranks(outcomes: Mapping[str, Any], label: str) -> Iterator[str | Table]:
    yield (
        "Many of these functions have their minimum at the centre of the box or on its diagonal, "
        "to which several optimisers are drawn. Shifting moves the minimum and nothing else, so "
        "the shifted ranks say more about a problem whose answer is not known."
    )
    ranks, beats = [], []
    for place in PLACES:
        means = np.array(
            [[np.mean(each[place]["best"][n]) for each in outcomes.values()] for n in CONTENDERS]
        )
        ranks.append(_rank(means).mean(axis=1))
        beats.append((means < means[CONTENDERS.index("random")]).sum(axis=1))
    rows = {
        CONTENDERS[row]: [
            *(Cell(f"{each[row]:.1f}", each[row]) for each in ranks),
            *(Cell(str(each[row]), int(each[row])) for each in beats),
            *(
                Cell(f"{value:.2g}", value)
                for value in (np.mean(outcomes["F1"][p]["best"][CONTENDERS[row]]) for p in PLACES)
            ),
        ]
        for row in np.argsort(ranks[-1], kind="stable")
    }
    measures = {"rank": "Mean rank", "beats_random": "Beats random on", "sphere": "Sphere"}
    columns = {
        f"{key}_{place}": f"{heading}, {place}"
        for key, heading in measures.items()
        for place in PLACES
    }
    note = (
        f"By the mean best value on each of {len(outcomes)} functions; rank 1 is the best. "
        "poa follows a second-hand copy of its authors' code."
    )
    yield Table(f"ranks_{label}", f"The classical functions at {label}", columns, rows, note)


def _functions(outcomes: Mapping[str, Any], label: str) -> Iterator[Table | Picture]:
    columns = {
        f"{place}{suffix}": f"{heading}{words}"
        for place, heading in PLACES.items()
        for suffix, words in (("", ""), ("_rank", ", rank"))
    }
    for name, outcome in outcomes.items():
        function, panels = FUNCTIONS[name], {}
        rows: dict[str, list[Cell]] = {optimiser: [] for optimiser in CONTENDERS}
        for place, heading in PLACES.items():
            best, curves = outcome[place]["best"], outcome[place]["curves"]
            ranks = _rank(np.array([np.mean(best[optimiser]) for optimiser in CONTENDERS]))
            for (optimiser, cells), rank in zip(rows.items(), ranks, strict=True):
                cells += [Cell.spread(best[optimiser], ".5g"), Cell(f"{rank:g}", rank)]
            panels[heading] = {n: np.subtract(curves[n], function.minimum) for n in CONTENDERS}
        title = f"{name}, {function.title}"
        yield Picture(
            f"{title}: the median distance from the least value, {function.minimum:.6g}.",
            draw.curves(panels, evaluations=outcome[place]["evaluations"]),
        )
        yield Table(f"{name}_{label}", f"{title}: best values", columns, rows, main=False)


def _settings(results: list[Any], where: str) -> Iterator[Table]:
    records = gather(results)
    searches = [
        [each for record in records[LEAK_FREE, name] for each in record["searches"].values()]
        for name in OPTIMISERS
    ]
    found = np.array([[search["fitness"][-1] for search in own] for own in searches])
    gaps, ranks = found - found.min(axis=0), _rank(found).mean(axis=1)
    rows = {}
    for row in np.argsort(gaps.mean(axis=1), kind="stable"):
        computed = np.mean([search["computed"] for search in searches[row]])
        rows[list(OPTIMISERS)[row]] = [
            Cell.spread(1000 * gaps[row], ".1f"),
            Cell(f"{ranks[row]:.1f}", ranks[row]),
            Cell(f"{computed:.0f}", computed),
        ]
    yield Table(
        "settings",
        f"Envelope entropy of one training window; {where}",
        {"gap": "Above the best found (thousandths)", "rank": "Mean rank", "new": "Settings tried"},
        rows,
        f"Over {found.shape[1]} searches, one per class and run, all within the same evaluations.",
    )
