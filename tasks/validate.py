"""Check recordings and windows against the rules, and stop the run if the result would be wrong."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from bearingdx.errors import InputError, abridge
from bearingdx.segmentation import SUBSETS
from bearingdx.tasks.stage import Stage, StageRun

if TYPE_CHECKING:
    import pandas as pd

FINDINGS = "findings.json"
_BLOCK_SAMPLES = 1 << 24


class BrokenRuleError(InputError):
    findings: list[dict[str, Any]]
    """What ``findings.json`` would have held."""


def compute(run: StageRun) -> None:
    from bearingdx.progress import announce
    from bearingdx.validation.confounds import find_confounds
    from bearingdx.validation.measures import count_classes
    from bearingdx.validation.rules import judge, stop_if_wrong

    windows = _measure_windows(run)
    recordings = _measure_recordings(run, windows)
    classes = count_classes(recordings, windows, SUBSETS).join(
        find_confounds(recordings, windows), on="label"
    )
    findings = judge({"recordings": recordings, "windows": windows, "classes": classes})
    rows = [asdict(finding) for finding in findings]
    try:
        stop_if_wrong(findings)
    except InputError as error:
        broken = BrokenRuleError(error)
        broken.findings = rows
        raise broken from None
    for finding in (finding for finding in findings if finding.complaints):
        announce(f"Warning: {'; '.join(abridge(finding.complaints, 1))}")
    run.write_json(FINDINGS, rows)
    run.write_json("classes.json", classes[["label", "subset", "windows"]].to_dict("records"))
    # Its content never changes, so later stages wait for it without rerunning for a new warning.
    run.output("passed").write_text("No rule that stops a run was broken.\n")


def _measure_windows(run: StageRun) -> pd.DataFrame:
    import pandas as pd

    from bearingdx.segmentation.store import Store
    from bearingdx.validation.measures import measure_windows, relative_levels

    tables = []
    for subset in SUBSETS:
        table = run.read_table(f"data/segment/{subset}/windows.parquet")
        store = Store(run.input(f"data/segment/{subset}/windows.npy"))
        step = _BLOCK_SAMPLES // store.shape[1]
        blocks = (
            measure_windows(store[start : start + step])
            for start in range(0, len(table) or 1, step)
        )
        tables.append(table.join(pd.concat(blocks, ignore_index=True)).assign(subset=subset))
    windows = pd.concat(tables, ignore_index=True)
    return windows.assign(file=windows.recording, level=relative_levels(windows))


def _measure_recordings(run: StageRun, windows: pd.DataFrame) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    from bearingdx.progress import progress
    from bearingdx.segmentation.band import Band, are_mixed
    from bearingdx.segmentation.split import GROUP_COLUMNS
    from bearingdx.validation.duplicates import DuplicateFinder
    from bearingdx.validation.measures import measure_signal, shared_samples

    recordings = run.read_table("data/ingest/recordings.parquet")
    windowing = run.read_json("data/segment/windowing.json")
    split = run.read_json("data/segment/split.json")
    band, finder = Band(**windowing["band"]), DuplicateFinder()
    rows_of = windows.groupby("recording").indices

    rows = []
    for row in progress(recordings.itertuples(), len(recordings), run.stage.name):
        signal = np.load(run.input(f"data/ingest/{row.signal}"))
        own = windows.iloc[rows_of.get(row.recording, [])]
        subsets = set(own.subset)
        unserved = [
            subset for subset in split["roles"][row.recording].split("+") if subset not in subsets
        ]
        rows.append(
            {
                **measure_signal(signal),
                "repeats": finder.add(row.recording, signal),
                "too_short_for": unserved[0] if unserved else None,
                "shared": shared_samples(own, windowing["window"], band.reach(row.fs)),
                "tested": "test" in subsets,
            }
        )
    table = recordings.join(pd.DataFrame(rows))
    group = table[GROUP_COLUMNS[split["kind"]]]
    evened = band.cutoff_hz is not None or not are_mixed(table.fs)
    return table.assign(
        file=table.recording,
        label=table.label.fillna(""),
        unit_known=table.unit.notna() | table.unit.isna().all(),
        split=split["kind"],
        holds_band=table.fs.map(band.fits_in),
        same_band=[evened or not are_mixed([fs, band.fs]) for fs in table.fs],
        group_whole=table.tested.groupby(group).transform("nunique") == 1,
    )


STAGE = Stage("validate", compute, inputs=("data/ingest", "data/segment"))
