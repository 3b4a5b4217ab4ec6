"""Set the records of trials beside a paper's figures, as tables and pictures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pkgutil import resolve_name

import numpy as np

from bearingdx.decomposition.bank import Setting
from bearingdx.decomposition.options import VmdOptions
from bearingdx.decomposition.window import decompose_windows
from bearingdx.params.workspace import Params
from bearingdx.reporting.study.page import Cell, Chapter, Table
from bearingdx.reporting.summary import CLAIMS
from bearingdx.signal import Array
from bearingdx.studies.published import PublishedProtocol
from bearingdx.studies.trials import LEAK_FREE, LEAKING, Record, Records, Variant

PROTOCOLS = {LEAKING: "Ours, published protocol (leaks)", LEAK_FREE: "Ours, without the leaks"}
COLUMNS = {"published": "Published", **PROTOCOLS}
CWRU_LEAKS = (
    "Each test window gets the setting and the choice of modes of its own class. Windows overlap "
    "by half and are split at random. The healthy file is read at a quarter of its rate, and every "
    "file keeps its sensor's offset."
)
UNDECOMPOSED = ("optimise=null", "decompose={statistics: {name: waveform}}")
# The setting that the CSADBO paper takes for an untuned one. The GJO paper does not give its own.
UNTUNED = Setting(4, 2000)
FIXED = (f"optimise.n_modes={UNTUNED.n_modes}", f"optimise.alpha={UNTUNED.alpha}")


def credit(params: Params) -> str:
    return f"Data: {resolve_name(params.dataset.target).credit}."


def clean(score: str) -> Callable[[Record], float]:
    return lambda record: record["scores"]["clean"][score]


ACCURACY = clean("accuracy")


def accuracy_table(
    key: str,
    title: str,
    records: Records,
    published: Mapping[str, float | None],
    *,
    measure: Callable[[Record], float] = ACCURACY,
    main: bool = True,
) -> Table:
    """A row per entry of ``published``, in per cent."""
    rows = {}
    for name, figure in published.items():
        ours = (Cell.shares(map(measure, records[protocol, name])) for protocol in PROTOCOLS)
        rows[name] = [
            Cell(f"{figure:g}", round(figure / 100, 6)) if figure else Cell.absent(),
            *ours,
        ]
    return Table(key, title, COLUMNS, rows, main=main)


def settings_table(
    key: str, title: str, records: Records, row: str, published: Mapping[str, tuple[int, int]]
) -> Table:
    """Each class's setting: the first repeat's, and in brackets the ranges over all."""
    rows = {}
    for label in (label for label in published if label in records[LEAK_FREE, row][0]["searches"]):
        rows[label] = [Cell("{}, {}".format(*published[label]), published[label])]
        for protocol in PROTOCOLS:
            found = np.array([setting_of(record, label) for record in records[protocol, row]])
            (k, alpha), (low, high) = found[0], (found.min(axis=0), found.max(axis=0))
            ranges = f" ({low[0]}-{high[0]}, {low[1]}-{high[1]})" if len(found) > 1 else ""
            rows[label].append(Cell(f"{k}, {alpha}{ranges}", found.tolist()))
    note = "K and alpha of the first repeat, and in brackets their ranges over the repeats."
    return Table(key, title, COLUMNS, rows, note)


def setting_of(record: Record, label: str) -> Setting:
    return Setting(*record["searches"][label]["settings"][-1])


def mean_curve(records: Iterable[Record], label: str, name: str = "fitness") -> Array:
    """A search's ``fitness`` or ``settings`` by iteration, averaged over the repeats."""
    return np.mean([record["searches"][label][name] for record in records], axis=0)


def window_and_modes(record: Record, label: str, setting: Setting) -> Array:
    """``(1 + K, n)``, from a record that is pictured."""
    window = np.array(record["windows"][label])
    return np.vstack(
        [window, decompose_windows(window, setting, VmdOptions(**record["vmd"])).modes]
    )


def explain_protocols(leaks: str, records: Records) -> Chapter:
    kind = next(own[0]["split"] for (name, _), own in records.items() if name == LEAK_FREE)
    claim = CLAIMS[kind]
    return Chapter(
        "The two protocols",
        [
            f"The published protocol leaks. {leaks} Its figures do not say how the method does in "
            "use, and it saves no model. It also takes the features as they are, where the "
            "pipeline takes their logarithms.",
            "Without the leaks, recordings are split before they are cut, every window is "
            "decomposed under every class's setting, all classes share one rate, band and offset, "
            f"and no search sees a test window. This is a {kind} split: the test is on "
            f"{claim.tested_on}. What it does not prove: {claim.does_not_prove}",
            "Our figures are means over the repeats, with the standard deviation and the range. "
            "Each repeat has its own seed, and in a time split the test moves to the next block.",
        ],
    )


def list_overrides(
    method: str, shared: Sequence[str], chains: Iterable[Sequence[Variant]]
) -> Chapter:
    def show(overrides: Sequence[str]) -> list[Cell]:
        return [Cell("; ".join(overrides) or "none", list(overrides))]

    rows = {row.name: show(row.overrides) for chain in chains for row in chain}
    table = Table(
        "overrides",
        f"Changes to the method {method} of a new workspace",
        {"overrides": "Overrides"},
        {
            "Every row (from the top of params.yaml)": show(shared),
            "The published protocol": show(PublishedProtocol.overrides()),
            **rows,
        },
        main=False,
    )
    return Chapter("What each row is", [table])
