"""Start a workspace."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bearingdx.errors import InputError
from bearingdx.params.file import draft_params
from bearingdx.tasks.dvc_file import FOLDER
from bearingdx.tasks.graph import stages_for
from bearingdx.tasks.workspace.dvc_project import ensure_project
from bearingdx.tasks.workspace.folder import PARAMS, RUN_RECORD

if TYPE_CHECKING:
    from bearingdx.datasets.folder import Folder


def init_workspace(
    folder: Path,
    dataset: str,
    source: Path | None = None,
    *,
    fs: float | None = None,
    channel: str | None = None,
) -> list[str]:
    """Write ``params.yaml`` and the DVC project, and return notes on the user's own recordings.

    Nothing is written if anything is wrong.
    """
    root = folder.resolve()
    draft = partial(
        draft_params, dataset, source and source.expanduser().resolve(), fs=fs, channel=channel
    )
    text, params = draft()
    if source and not hasattr(params.dataset, "source"):
        raise InputError(f"the {dataset} data set takes no --source; name yours with --dataset")
    if dataset != "folder" and (fs or channel):
        raise InputError("--fs and --channel are for --dataset folder")
    recordings = params.dataset.make(root)
    recordings.files()

    # A run replaces its outputs, so none of them may be something that the user already has.
    owned = [PARAMS, "dvc.yaml", FOLDER, RUN_RECORD]
    for stage in stages_for(params.methods):
        owned += [stage.folder, *(each.path for each in stage.published)]
    if taken := [name for name in owned if (root / name).exists()]:
        raise InputError(f"{root} already holds {', '.join(taken[:3])}; choose another folder")
    notes: list[str] = []
    manifest = None
    if dataset == "folder":
        notes, manifest, window = _survey(recordings)
        text, _ = draft(window=window)
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{root}: cannot be made a folder: {error.strerror}") from error
    ensure_project(root)
    (root / PARAMS).write_text(text, encoding="utf-8")
    if manifest:
        recordings.manifest.write_text(manifest, encoding="utf-8")
    return notes


def _survey(recordings: Folder) -> tuple[list[str], str | None, int]:
    """The notes, the draft of a manifest unless there is one, and a window that suits."""
    from bearingdx.datasets.manifest import format_manifest
    from bearingdx.datasets.survey import survey_folder

    survey = survey_folder(recordings)
    if not survey.rows:
        raise InputError(f"{recordings.source}: holds no recording")
    if recordings.manifest.is_file():
        return [f"Using {recordings.manifest}.", *survey.notes()], None, survey.window
    advice = f"Drafted {recordings.manifest}. Fill in bearing_id to test on unseen bearings, and "
    advice += "rpm and geometry to do well on them."
    return [*survey.notes(), advice], format_manifest(survey.rows, survey.found), survey.window
