"""Start a workspace."""

from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.params.file import draft_params
from bearingdx.tasks.dvc_project import ensure_project
from bearingdx.tasks.fingerprints import FOLDER
from bearingdx.tasks.graph import stages_for
from bearingdx.tasks.workspace import PARAMS, RUN_RECORD


def init_workspace(folder: Path, dataset: str, source: Path | None = None) -> None:
    """Write ``params.yaml`` and the DVC project. Nothing is written if anything is wrong."""
    root = folder.resolve()
    text, params = draft_params(dataset, source and source.expanduser().resolve())
    if source and not hasattr(params.dataset, "source"):
        raise InputError(f"the {dataset} data set takes no --source; name yours with --dataset")
    params.dataset.make(root).files()

    # A run replaces its outputs, so none of them may be something that the user already has.
    owned = [PARAMS, "dvc.yaml", FOLDER, RUN_RECORD]
    for stage in stages_for(params.methods):
        owned += [stage.folder, *(each.path for each in stage.published)]
    if taken := [name for name in owned if (root / name).exists()]:
        raise InputError(f"{root} already holds {', '.join(taken[:3])}; choose another folder")
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{root}: cannot be made a folder: {error.strerror}") from error
    ensure_project(root)
    (root / PARAMS).write_text(text, encoding="utf-8")
