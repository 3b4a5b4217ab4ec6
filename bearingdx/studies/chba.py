"""The CHBA paper's Tables 5 and 6 and Figures 7 to 11, on the simulator and on XJTU-SY."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bearingdx.decomposition.options import GreatestGiseOptions
from bearingdx.decomposition.selection import choose_greatest
from bearingdx.params.file import vary_params
from bearingdx.params.workspace import Params
from bearingdx.reporting.study import figures as draw
from bearingdx.reporting.study.page import Chapter, Picture, StudyReport, Table
from bearingdx.signal.indicators import gise
from bearingdx.studies import comparison, trials
from bearingdx.studies.published import PublishedProtocol
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, LEAKING, Records, Variant

DATASET = "xjtu-sy"
METHOD = "chba-elm"
PROTOCOL = PublishedProtocol(validation=None, test=0.3, one_window=True)

_SMALL = [
    *("optimise.population=4", "optimise.iterations=3"),
    *("classifier.population=4", "classifier.iterations=3"),
]
_PAPERS = (
    10,
    list[str](),
    "Nothing is cut: the paper's ten repeats, searches of 10 x 20 and windows of 10,000 samples. "
    "On XJTU-SY they have 8,000, so that a quarter of a file can validate.",
)
BUDGETS = {
    "quick": (
        1,
        ["segment.window=2000", *trials.below(METHOD, _SMALL)],
        "One repeat, windows of 2,000 samples, and searches of 4 x 3.",
    ),
    "default": _PAPERS,
    "full": _PAPERS,
}

TABLE_5 = {
    "outer": (11, 841),
    "healthy": (8, 2117),
    "inner": (10, 1474),
    "inner+outer": (8, 328),
    "cage": (6, 280),
    "inner+outer+ball+cage": (9, 265),
}
PROPOSED = Variant("CHBA-ELM", pictured=True)
SEQUENTIAL = Variant("CHBA-ELM, sequential", ("decompose.statistics.grouping=sequential",))
# The mean accuracy on training and on test rows. The paper names two models that it leaves out.
TABLE_6 = {
    Variant("BP", ("classifier={name: bp}",)): (71.24, 77.77),
    Variant("ELM", ("classifier.optimiser=null",)): (98.33, 78.17),
    Variant("Kernel ELM", ("classifier={name: kernel-elm}",)): (None, None),
    Variant("GA-ELM", ("classifier.optimiser=ga",)): (None, None),
    Variant("GWO-ELM", ("classifier.optimiser=gwo",)): (98.76, 96.39),
    Variant("HBA-ELM", ("classifier.optimiser=hba",)): (97.26, 97.50),
    PROPOSED: (98.80, 99.50),
}
CHAINS = [[*TABLE_6, SEQUENTIAL]]
# The published protocol takes one recording of each state. Ours tests on bearings it has not seen.
_SIX_STATES = [
    f"dataset.states=[{', '.join(TABLE_5)}]",
    *("dataset.bearings=5", "dataset.rpm=[2100]", "dataset.seconds=4"),
    *("segment.window=10000", "segment.windows_per_recording=4"),
]
_REAL = ["dataset.recordings_per_state=10", "segment.window=8000"]


def _data_sets(setup: Setup) -> dict[str, Params]:
    sets = {"simulated": vary_params(setup.simulated, _SIX_STATES)}
    if setup.real:
        sets["xjtu_sy"] = vary_params(setup.real, _REAL)
    return sets


def plan(setup: Setup) -> dict[str, Job]:
    repeats, cuts, _ = BUDGETS[setup.budget]
    protocols = {LEAK_FREE: None, LEAKING: PROTOCOL}
    return {
        f"{data}: {title}": job
        for data, base in _data_sets(setup).items()
        for title, job in trials.plan_trials(
            vary_params(base, cuts), METHOD, CHAINS, protocols, repeats
        ).items()
    }


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    _, cuts, scope = BUDGETS[setup.budget]
    leaks = (
        "Each class is one signal, decomposed with its own setting. Its interleaved groups, which "
        "are near copies of each other, are the samples, and are split at random. The test rows "
        "guide the search for the ELM's weights, and stand in wherever a model needs validation."
    )
    sections = []
    for data, params in _data_sets(setup).items():
        records = trials.gather(
            each for title, each in results.items() if title.startswith(f"{data}:")
        )
        states = len(records[LEAK_FREE, PROPOSED.name][0]["searches"])
        where = f"{'simulated data' if data == 'simulated' else 'XJTU-SY'}, {states} states"
        made = f"Overrides: {'; '.join(_SIX_STATES if data == 'simulated' else _REAL)}."
        tables = (
            replace(table, key=f"{data}_{table.key}", title=f"{table.title}; {where}")
            for table in _tables(records)
        )
        sections += [
            Chapter(f"Results: {where}", [f"{comparison.credit(params)} {made}", *tables]),
            replace(
                comparison.explain_protocols(leaks, records), title=f"The two protocols: {where}"
            ),
            Chapter(f"Searches and modes: {where}", list(_modes(records))),
        ]
    return StudyReport(
        title="The CHBA paper, reproduced",
        source="The paper: Composite Fault Diagnosis of Rolling Bearing Based on Chaotic Honey "
        "Badger Algorithm Optimizing VMD and ELM. Its figures are for six states of XJTU-SY, from "
        "files that it does not name."
        + ("" if setup.real else " No XJTU-SY recordings were given; --source adds them."),
        scope=scope,
        sections=[*sections, comparison.list_overrides(METHOD, cuts, CHAINS)],
        simulated=True,
    )


def _tables(records: Records) -> Iterator[Table]:
    training, test = ({row.name: TABLE_6[row][side] for row in TABLE_6} for side in (0, 1))
    clean = records[LEAK_FREE, PROPOSED.name][0]["scores"]
    yield replace(
        comparison.accuracy_table("table_6_test", "Table 6: test accuracy (%)", records, test),
        note="The published protocol counts groups. Ours counts windows, by their groups' mean "
        f"score: {np.sum(clean['clean']['confusion'])} in the first repeat.",
    )
    yield comparison.accuracy_table(
        "table_6_training",
        "Table 6: training accuracy (%)",
        records,
        training,
        measure=lambda record: record["training"]["accuracy"],
        main=False,
    )
    grouping = comparison.accuracy_table(
        "grouping",
        "Figures 10 and 11: test accuracy by grouping (%)",
        records,
        {PROPOSED.name: test[PROPOSED.name], SEQUENTIAL.name: None},
    )
    yield replace(grouping, note="For sequential groups, the paper says only: under 80.")
    yield comparison.settings_table(
        "table_5", "Table 5: the settings found", records, PROPOSED.name, TABLE_5
    )


def _modes(records: Records) -> Iterator[Picture]:
    first = records[LEAK_FREE, PROPOSED.name][0]
    panels = {
        heading: {
            label: -comparison.mean_curve(records[protocol, PROPOSED.name], label)
            for label in first["searches"]
        }
        for protocol, heading in comparison.PROTOCOLS.items()
    }
    yield Picture(
        "Figure 7: the greatest GISE so far, averaged over the repeats.", draw.curves(panels)
    )
    waves = {
        label: comparison.window_and_modes(first, label, comparison.setting_of(first, label))
        for label in first["searches"]
    }
    values = {label: gise(each[1:]) for label, each in waves.items()}
    kept = {
        label: choose_greatest(each, GreatestGiseOptions().count) for label, each in values.items()
    }
    yield Picture(
        "Figure 8: the GISE of each mode of a training window, at its class's setting. The four "
        "that are kept are filled.",
        draw.bars(values, kept, "Mode", "GISE"),
    )
    for label, places in kept.items():
        names = ["window", *(f"mode {place + 1}" for place in places)]
        shown = waves[label][np.concatenate([[0], places + 1])]
        yield Picture(
            f"Figure 9: the modes kept of {label}.", draw.modes(shown, first["fs"], names)
        )
