"""The GJO paper's Tables 1, 2 and 4, its Figures 4, 5, 14 and 15, and its noise test, on CWRU."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bearingdx.decomposition.bank import Setting
from bearingdx.decomposition.options import KurtosisCorrelationOptions
from bearingdx.decomposition.selection import choose_modes
from bearingdx.params.file import vary_params
from bearingdx.reporting.study import figures as draw
from bearingdx.reporting.study.page import Cell, Chapter, Picture, StudyReport, Table
from bearingdx.signal.indicators import correlation, kurtosis
from bearingdx.signal.noise import add_noise
from bearingdx.studies import comparison, trials
from bearingdx.studies.comparison import COLUMNS, FIXED, PROTOCOLS, UNDECOMPOSED
from bearingdx.studies.published import PublishedProtocol
from bearingdx.studies.setup import Job, Setup
from bearingdx.studies.trials import LEAK_FREE, LEAKING, Records, Variant

DATASET = "cwru"
METHOD = "gjo-cnn-svm"
EXAMPLE = "inner_021"
PROTOCOL = PublishedProtocol(validation=0.2, test=0.1)
SNR_DB = (4, 2, -2, -4)

_SMALL = ["optimise.population=4", "optimise.iterations=3", "classifier.epochs=10"]
# Repeats, cuts, the epochs of the networks that read waveforms, and the same in words.
BUDGETS = {
    "quick": (
        1,
        ["segment.window=512", "segment.windows_per_recording=40", *trials.below(METHOD, _SMALL)],
        10,
        "One repeat, 40 windows of 512 a class, searches of 4 x 3, and 10 epochs.",
    ),
    "default": (
        5,
        [],
        30,
        "Five repeats and the paper's search. The seven baselines are cut from 150 epochs to 30.",
    ),
    "full": (10, [], 150, "Ten repeats, and the paper's search of 20 x 20 and 150 epochs."),
}

_REBUILT = "decompose.statistics={name: waveform}"
PROPOSED = Variant("GJO-VMD, features, CNN-SVM", snr_db=SNR_DB, pictured=True)
NO_VMD = Variant("The same features, no VMD", ("optimise=null",))
_PER_WINDOW = "modes_chosen_per_window"
# Each baseline's classifier, and what it reads.
BASELINES = {
    "CNN": ("cnn", UNDECOMPOSED),
    "LSTM": ("lstm", UNDECOMPOSED),
    "BiLSTM": ("bilstm", UNDECOMPOSED),
    "CNN-SVM": ("cnn-svm", UNDECOMPOSED),
    "VMD-CNN": ("cnn", (*FIXED, _REBUILT)),
    "VMD-CNN-SVM": ("cnn-svm", (*FIXED, _REBUILT)),
    "GJO-VMD-CNN-SVM": ("cnn-svm", (_REBUILT,)),
}
RIVALS = [
    Variant(name.upper(), (f"optimise.optimiser={name}",), until="optimise")
    for name in ("gwo", "pso")
]
TABLE_1 = {
    "healthy": (10, 1847),
    "inner_007": (3, 2500),
    "ball_007": (10, 754),
    "outer_007": (4, 100),
    "inner_014": (4, 2304),
    "ball_014": (10, 1213),
    "outer_014": (10, 2352),
    "inner_021": (5, 1621),
    "ball_021": (3, 2099),
    "outer_021": (7, 196),
}
TABLE_2 = [(4.2514, 0.7536), (3.5846, 0.4531), (2.4561, 0.2847), (2.7615, 0.2354), (2.6513, 0.2411)]
# In the order of the baselines, then the proposed method.
TABLE_4 = {
    "accuracy": (87.33, 96, 97, 93, 91, 95.67, 96.67, 99.05),
    "macro_precision": (89, 96, 97, 93, 91, 95, 96, 99),
    "macro_recall": (87, 96, 97, 93, 91, 95, 96, 99),
    "macro_f1": (87, 96, 97, 93, 91, 94, 95, 99),
}


def _chains(epochs: int) -> list[list[Variant]]:
    rows = [
        Variant(name, (*reads, f"classifier={{name: {classifier}, epochs: {epochs}}}"))
        for name, (classifier, reads) in BASELINES.items()
    ]
    return [[PROPOSED, rows[-1], *RIVALS], rows[:4], rows[4:-1]]


def _noisy(snr_db: float) -> str:
    return f"noise_trained_at_{snr_db}_dB"


def plan(setup: Setup) -> dict[str, Job]:
    repeats, cuts, epochs, _ = BUDGETS[setup.budget]
    base = vary_params(setup.cwru, cuts)
    protocols = {LEAK_FREE: None, LEAKING: PROTOCOL}
    variants = {_noisy(snr_db): replace(PROTOCOL, snr_db=snr_db) for snr_db in SNR_DB}
    variants[_PER_WINDOW] = replace(PROTOCOL, modes_per_class=False)
    return {
        **trials.plan_trials(base, METHOD, _chains(epochs), protocols, repeats),
        **trials.plan_trials(base, METHOD, [[Variant(PROPOSED.name)]], variants, repeats),
        **trials.plan_trials(base, METHOD, [[NO_VMD]], protocols, repeats),
    }


def report(setup: Setup, results: Mapping[str, Any]) -> StudyReport:
    records, (_, cuts, epochs, scope) = trials.gather(results.values()), BUDGETS[setup.budget]
    tables = (
        comparison.accuracy_table(
            f"table_4_{score}",
            f"Table 4: {score.replace('_', ' ').replace('f1', 'F1')} (%)",
            records,
            dict(zip([*BASELINES, PROPOSED.name], figures, strict=True)),
            measure=comparison.clean(score),
            main=score == "accuracy",
        )
        for score, figures in TABLE_4.items()
    )
    settings = comparison.settings_table(
        "table_1", "Table 1: the settings found", records, PROPOSED.name, TABLE_1
    )
    return StudyReport(
        title="The GJO paper, reproduced",
        source=f"{comparison.credit(setup.cwru)} The paper: Rolling Bearing Fault Diagnosis Based "
        "on Optimized VMD Combining Signal Features and Improved CNN. Its other rig is not public.",
        scope=scope,
        sections=[
            Chapter("Accuracy", [*tables, _ablation(records)]),
            comparison.explain_protocols(comparison.CWRU_LEAKS, records),
            Chapter("The search", [settings, *_rivals(records)]),
            Chapter(f"The modes of {EXAMPLE}", list(_modes(records))),
            Chapter("Under noise", list(_noise(records))),
            comparison.list_overrides(METHOD, cuts, [*_chains(epochs), [NO_VMD]]),
        ],
    )


def _ablation(records: Records) -> Table:
    def cell(protocol: str, row: Variant) -> Cell:
        return Cell.shares(map(comparison.ACCURACY, records[protocol, row.name]))

    rows = {
        "The method": [cell(protocol, PROPOSED) for protocol in PROTOCOLS],
        "Modes chosen per window": [cell(_PER_WINDOW, PROPOSED), cell(LEAK_FREE, PROPOSED)],
        NO_VMD.name: [cell(protocol, NO_VMD) for protocol in PROTOCOLS],
    }
    note = "Without the leaks, the modes are always chosen per window."
    return Table("ablation", "What the method's accuracy rests on (%)", PROTOCOLS, rows, note)


def _rivals(records: Records) -> Iterator[Table | Picture]:
    names = {"GJO": PROPOSED.name} | {row.name: row.name for row in RIVALS}
    rows = {
        name: [
            Cell.spread((comparison.mean_curve([each], EXAMPLE)[-1] for each in own), ".4f")
            for own in (records[protocol, row] for protocol in PROTOCOLS)
        ]
        for name, row in names.items()
    }
    yield Table("figure_4", f"Figure 4: least envelope entropy for {EXAMPLE}", PROTOCOLS, rows)
    panels = {
        heading: {
            name: comparison.mean_curve(records[protocol, row], EXAMPLE)
            for name, row in names.items()
        }
        for protocol, heading in PROTOCOLS.items()
    }
    yield Picture(
        "Figure 4: the least envelope entropy so far, averaged over the repeats. The published "
        "protocol scores one window, and ours the mean of four.",
        draw.curves(panels),
    )


def _modes(records: Records) -> Iterator[Table | Picture]:
    setting = Setting(*TABLE_1[EXAMPLE])
    columns = [np.transpose(TABLE_2)]
    for protocol in PROTOCOLS:
        first = records[protocol, PROPOSED.name][0]
        waves = comparison.window_and_modes(first, EXAMPLE, setting)
        columns.append(np.array([kurtosis(waves[1:]), correlation(waves[1:], waves[0])]))
    rows: dict[str, list[Cell]] = {f"Mode {k + 1}": [] for k in range(setting.n_modes)}
    for column in columns:
        chosen = choose_modes(*column, least_kurtosis=KurtosisCorrelationOptions().least_kurtosis)
        for cells, (k, r), kept in zip(rows.values(), column.T, chosen, strict=True):
            value = {"kurtosis": k, "correlation": r, "kept": bool(kept)}
            cells.append(Cell(f"{k:.2f}; {r:.2f}{' (kept)' if kept else ''}", value))
    title = f"Table 2: kurtosis and correlation at K = {setting.n_modes}, alpha = {setting.alpha}"
    yield Table("table_2", title, COLUMNS, rows, "One window; modes in rising order of frequency.")
    yield Picture("Figure 5: a training window at that setting.", draw.modes(waves, first["fs"]))


def _noise(records: Records) -> Iterator[str | Table | Picture]:
    yield (
        "The paper reports about 90 % on its second rig, and does not say whether it trained with "
        "the noise. Both readings are shown. Noise at a fixed ratio also reveals a recording's "
        "level, which helps a model that is trained on it."
    )
    rows = {}
    for snr_db in SNR_DB:
        leaking, leak_free = (
            Cell.shares(
                record["scores"]["noise"][str(snr_db)]["accuracy"]
                for record in records[protocol, PROPOSED.name]
            )
            for protocol in PROTOCOLS
        )
        retrained = Cell.shares(map(comparison.ACCURACY, records[_noisy(snr_db), PROPOSED.name]))
        rows[f"{snr_db} dB"] = [Cell("about 90", 0.9), retrained, leaking, leak_free]
    columns = {
        "published": "Published, on another rig",
        f"{LEAKING}_trained_with_noise": f"{PROTOCOLS[LEAKING]}, trained with the noise",
        **PROTOCOLS,
    }
    yield Table("noise", "Accuracy with added white noise (%)", columns, rows)

    first = records[LEAK_FREE, PROPOSED.name][0]
    window = np.array([first["windows"][EXAMPLE]])
    waves = np.vstack([window, *(add_noise(window, snr_db, [0]) for snr_db in SNR_DB)])
    yield Picture(
        f"Figure 14: a window of {EXAMPLE} with noise. Each curve is scaled to its own range.",
        draw.modes(waves, first["fs"], ["clean", *rows]),
    )
    noisy = first["scores"]["noise"]
    yield Picture(
        "Figure 15: confusion without the leaks, first repeat. True classes run down.",
        draw.confusions(
            {f"{snr_db} dB": each["confusion"] for snr_db, each in noisy.items()},
            list(first["scores"]["clean"]["classes"]),
        ),
    )
