"""Copy the data set's signals into the workspace, where DVC tracks them."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from bearingdx.errors import InputError, all_of
from bearingdx.tasks.stage import Stage, StageRun

if TYPE_CHECKING:
    from bearingdx.datasets.folder import FolderEntry
    from bearingdx.datasets.source import Dataset
    from bearingdx.signal.recording import Recording

_TABLE = "recordings.parquet"


def compute(run: StageRun) -> None:
    import pandas as pd

    from bearingdx.progress import progress

    dataset: Dataset = run.params.dataset.make(run.root)
    if entries := getattr(dataset, "entries", None):
        rows = _read_changed(run, entries)
    else:
        rows = (_store(run, recording) for recording in dataset.recordings(run.params.seed))
    table = pd.DataFrame(list(progress(rows, len(dataset), run.stage.name)))
    if table.empty:
        raise InputError("dataset.source holds no recording")
    table.to_parquet(run.output(_TABLE))
    run.write_json(
        "dataset.json",
        {"name": run.params.dataset.name, "simulated": dataset.simulated, "credit": dataset.credit},
    )


def _store(run: StageRun, recording: Recording) -> dict[str, Any]:
    import numpy as np

    # A recording's name may hold anything, so it cannot be the file's name.
    path = f"signals/{hashlib.sha256(recording.name.encode()).hexdigest()[:16]}.npy"
    np.save(run.output(path), recording.signal)
    known = {field.name: getattr(recording, field.name) for field in fields(recording)}
    return {
        "recording": known.pop("name"),
        **known,
        "fs": float(recording.fs),
        "orders": recording.orders and json.dumps(recording.orders),
        "signal": path,
        "samples": recording.signal.size,
    }


def _read_changed(run: StageRun, entries: Sequence[FolderEntry]) -> Iterator[dict[str, Any]]:
    """Reuse a signal if its file, row and code are unchanged. Report all bad files at once."""
    import pandas as pd

    earlier = {}
    if kept := run.reusable(_TABLE):
        table = pd.read_parquet(kept).astype(object)
        rows = table.where(table.notna(), None).to_dict("records")
        earlier = {row.get("origin"): row for row in rows}
    problems, code = [], hashlib.sha256(repr(run.recipe.code).encode()).hexdigest()
    for entry in entries:
        if entry.row.file not in run.recipe.sources:
            continue  # It has arrived since the files were hashed, and waits for the next run.
        made_from = (entry.name, entry.row, run.recipe.sources[entry.row.file], code)
        origin = hashlib.sha256(repr(made_from).encode()).hexdigest()
        if (row := earlier.get(origin)) and (kept := run.reusable(row["signal"])):
            shutil.copyfile(kept, run.output(row["signal"]))
            yield row
            continue
        try:
            if recording := entry.read():
                yield {**_store(run, recording), "origin": origin}
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise all_of("mend these files, or set their `use` to no in the manifest:", problems)


STAGE = Stage(
    "ingest",
    compute,
    params=("seed", "dataset"),
    plugins=lambda params, _: [params.dataset.target],
    sources=lambda params, root: params.dataset.make(root).files(),
)
