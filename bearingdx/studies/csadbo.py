"""The CSADBO paper's Tables 3 to 5, and its Figures 10 to 12 and 15."""

from collections.abc import Iterator, Mapping
from typing import Any

from bearingdx.params.file import vary_params
from bearingdx.reporting.study import figures as draw
from bearingdx.reporting.study.page import Cell, Chapter, Picture, StudyReport, Table
from bearingdx.studies import comparison, trials
from bearingdx.studies.comparison import COLUMNS, FIXED, PROTOCOLS, UNDECOMPOSED, UNTUNED
from bearingdx.studies.published import PublishedProtocol
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, LEAKING, Records, Variant

DATASET = "cwru"
METHOD = "csadbo-cnn-bilstm"
EXAMPLE = "inner_007"
# The paper splits 80 to 20 and does not say what scores its search; an eighth of the 80 does here.
PROTOCOL = PublishedProtocol(validation=0.1, test=0.2)

_SMALL = [
    *("optimise.population=4", "optimise.iterations=3", "classifier.epochs=10"),
    *("tune.population=3", "tune.iterations=2", "tune.epochs=2"),
]
BUDGETS = {
    "quick": (
        1,
        ["segment.window=512", "segment.windows_per_recording=40", *trials.below(METHOD, _SMALL)],
        "One repeat, 40 windows of 512 a class, searches of 4 x 3 and 3 x 2, and 10 epochs.",
    ),
    "default": (
        5,
        trials.below(METHOD, ["tune.population=6", "tune.iterations=5"]),
        "The paper's five repeats and VMD search. The network search is cut from 10 x 10 to 6 x 5.",
    ),
    "full": (
        5,
        [],
        "The paper's five repeats, VMD search of 10 x 20 and network search of 10 x 10.",
    ),
}


def _network(filters: list[int], units: list[int], rate: float) -> tuple[str, ...]:
    options = {"filters": filters, "units": units, "learning_rate": rate}
    return ("tune=null", *(f"classifier.{name}={value}" for name, value in options.items()))


def _searched_by(optimiser: str) -> Variant:
    overrides = (f"optimise.optimiser={optimiser}", f"tune.optimiser={optimiser}")
    shown = optimiser == "csadbo"
    return Variant(f"{optimiser.upper()}-VMD-CNN-BiLSTM", overrides, pictured=shown, mapped=shown)


_INITIAL = _network([8, 16], [10, 10], 0.1)
TABLE_4 = {
    Variant("0: initial (8, 16; 10, 10; 0.1)", _INITIAL, mapped=True): 93.0,
    Variant("1: filters 12, 19", _network([12, 19], [10, 10], 0.1)): 94.6,
    Variant("2: units 80, 55", _network([8, 16], [80, 55], 0.1)): 98.2,
    Variant("3: rate 0.0238", _network([8, 16], [10, 10], 0.0238)): 96.3,
    Variant("4: all three", _network([12, 19], [80, 55], 0.0238)): 99.6,
}
RAW = Variant("CNN-BiLSTM", (*UNDECOMPOSED, *_INITIAL), mapped=True)
UNTUNED_VMD = Variant("VMD-CNN-BiLSTM", (*FIXED, *_INITIAL), mapped=True)
PROPOSED = _searched_by("csadbo")
TABLE_5 = {
    Variant("CNN-LSTM", (*RAW.overrides, "classifier.name=cnn-lstm")): 85.3,
    RAW: 86.8,
    UNTUNED_VMD: 93.0,
    _searched_by("gwo"): 95.7,
    _searched_by("ssa"): 96.2,
    _searched_by("dbo"): 96.8,
    PROPOSED: 99.6,
}
CHAINS = [[PROPOSED, *TABLE_4], list(TABLE_5)[:3], *([row] for row in list(TABLE_5)[3:-1])]


def plan(setup: Setup) -> dict[str, Job]:
    repeats, cuts, _ = BUDGETS[setup.budget]
    protocols = {LEAK_FREE: None, LEAKING: PROTOCOL}
    return trials.plan_trials(vary_params(setup.cwru, cuts), METHOD, CHAINS, protocols, repeats)


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    records, (_, cuts, scope) = trials.gather(results.values()), BUDGETS[setup.budget]
    tables = (
        comparison.accuracy_table(key, title, records, {row.name: rows[row] for row in rows})
        for key, title, rows in (
            ("table_5", "Table 5: accuracy of the models (%)", TABLE_5),
            ("table_4", "Table 4: accuracy with the network's parameters fixed (%)", TABLE_4),
        )
    )
    return StudyReport(
        title="The CSADBO paper, reproduced",
        source=f"{comparison.credit(setup.cwru)} The paper: Optimization of Variational Mode "
        "Decomposition-Convolutional Neural Network-Bidirectional Long Short Term Memory Rolling "
        "Bearing Fault Diagnosis Model Based on Improved Dung Beetle Optimizer Algorithm.",
        scope=scope,
        sections=[
            Chapter("Accuracy", [*tables, _network_table(records)]),
            comparison.explain_protocols(comparison.CWRU_LEAKS, records),
            Chapter(f"The search for {EXAMPLE}", [_search_table(records), *_search(records)]),
            Chapter("t-SNE of the test windows", list(_maps(records))),
            comparison.list_overrides(METHOD, cuts, CHAINS),
        ],
    )


def _network_table(records: Records) -> Table:
    def cell(best: Mapping[str, Any]) -> Cell:
        sizes = (", ".join(map(str, best[name])) for name in ("filters", "units"))
        return Cell(f"{'; '.join(sizes)}; {best['learning_rate']:.3g}", best)

    published = cell({"filters": [12, 19], "units": [80, 55], "learning_rate": 0.0238})
    repeats = zip(*(records[protocol, PROPOSED.name] for protocol in PROTOCOLS), strict=True)
    rows = {
        f"Repeat {number}": [published, *(cell(each["training"]["tuning"]["best"]) for each in own)]
        for number, own in enumerate(repeats, start=1)
    }
    return Table("table_3", "Table 3: the network found (filters; units; rate)", COLUMNS, rows)


def _search_table(records: Records) -> Table:
    rows = {
        "K": [Cell("5", 5)],
        "alpha": [Cell("1583", 1583)],
        "Envelope entropy": [Cell("7.3411", 7.3411)],
    }
    for protocol in PROTOCOLS:
        searches = [record["searches"][EXAMPLE] for record in records[protocol, PROPOSED.name]]
        ends = zip(
            *((*each["settings"][-1], each["fitness"][-1]) for each in searches), strict=True
        )
        for cells, values, digits in zip(rows.values(), ends, (".1f", ".0f", ".4f"), strict=True):
            cells.append(Cell.spread(values, digits))
    return Table("figure_10", f"Figure 10: where the search for {EXAMPLE} ends", COLUMNS, rows)


def _search(records: Records) -> Iterator[Picture]:
    panels: dict[str, dict[str, Any]] = {"K": {}, "alpha": {}, "Envelope entropy": {}}
    for protocol, heading in PROTOCOLS.items():
        own = records[protocol, PROPOSED.name]
        settings = comparison.mean_curve(own, EXAMPLE, "settings").T
        curves = (*settings, comparison.mean_curve(own, EXAMPLE))
        for panel, curve in zip(panels.values(), curves, strict=True):
            panel[heading] = curve
    yield Picture("Figure 10: the best so far, averaged over the repeats.", draw.curves(panels))

    first = records[LEAK_FREE, PROPOSED.name][0]
    for what, setting in (
        ("Figure 11: the setting found", comparison.setting_of(first, EXAMPLE)),
        ("Figure 12: the untuned setting", UNTUNED),
    ):
        yield Picture(
            f"{what}, K = {setting.n_modes} and alpha = {setting.alpha}, on a training window.",
            draw.modes(comparison.window_and_modes(first, EXAMPLE, setting), first["fs"]),
        )


def _maps(records: Records) -> Iterator[Picture]:
    panels = {
        "(a) Raw windows": (RAW, "features"),
        "(b) Untuned VMD's features": (UNTUNED_VMD, "features"),
        "(c) Tuned VMD's features": (PROPOSED, "features"),
        "(d) Initial network's output": (next(iter(TABLE_4)), "class_scores"),
        "(e) Tuned network's output": (PROPOSED, "class_scores"),
    }
    for protocol, heading in PROTOCOLS.items():
        maps = {
            title: records[protocol, row.name][0]["maps"][space]
            for title, (row, space) in panels.items()
        }
        labels = records[protocol, PROPOSED.name][0]["labels"]
        yield Picture(f"Figure 15, first repeat. {heading}.", draw.maps(maps, labels))
