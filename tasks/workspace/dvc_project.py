"""Make a workspace a DVC project, and tell DVC what a run has done."""

import hashlib
import logging
import os
import sys
from contextlib import chdir, closing, suppress
from pathlib import Path

from bearingdx.files import FileCache, FileSnapshot, replace_text
from bearingdx.tasks.cache.scratch import SCRATCH, undoable
from bearingdx.tasks.dvc_file import FOLDER, dvc_yaml, fingerprint_path
from bearingdx.tasks.report import METRICS
from bearingdx.tasks.segment import SPLIT
from bearingdx.tasks.workspace.folder import HISTORY, PARAMS, RUN_RECORD, STATE
from bearingdx.tasks.workspace.runner import Runner

_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"
_LINES = {
    ".gitignore": (f"/{STATE}/", f"/{SCRATCH}/", "/dvc_plots/", f"/{RUN_RECORD}", f"/{HISTORY}/"),
    ".dvc/.gitignore": ("/config.local", "/tmp", "/cache"),
    # DVC writes a .gitignore beside each method's folder, which is no input of the report.
    ".dvcignore": ("__pycache__", f"/{SCRATCH}", "/data/*/.gitignore"),
    # These are hashed, so Git must not convert their line endings.
    ".gitattributes": tuple(
        f"/{name} -text" for name in (SPLIT.path, METRICS.path, "manifest.csv")
    ),
}


def ensure_project(root: Path) -> None:
    """Add whatever ``dvc repro`` needs and the folder lacks. Nothing is overwritten."""
    for name, text in {".dvc/config": _CONFIG, "dvc.yaml": dvc_yaml()}.items():
        if not (root / name).exists():
            replace_text(root / name, text)
    for name, lines in _LINES.items():
        path = root / name
        content = path.read_bytes() if path.exists() else b""
        if missing := [each for each in map(str.encode, lines) if each not in content.splitlines()]:
            with path.open("ab") as file:
                file.write(b"\n".join([b"", *missing, b""] if content else [*missing, b""]))
    if b"no_scm" not in (root / ".dvc/config").read_bytes() and not _tracked_by_git(root):
        from scmrepo.git import Git

        Git.init(str(root), _backend="dulwich").close()


def record_run(runner: Runner) -> None:
    """Commit the stages' outputs to DVC, so that ``dvc repro`` has nothing left to do."""
    ensure_project(runner.root)
    refresh_fingerprints(runner)
    files = _recorded_files(runner)
    record = FileCache(runner.root / STATE / "recorded", files)
    if files and record.keys() == files and record.is_saved():
        return  # DVC would take seconds to find that nothing has changed.
    os.environ["DVC_NO_ANALYTICS"] = "1"
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    for name in ("dvc", "dvc_data", "dvc_objects"):  # This also hides their progress bars.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        # DVC rewrites its lock file in place, and cannot start from half of one.
        with undoable(runner.root, ["dvc.lock"]), chdir(runner.root), Repo() as repo:
            # The last stage and what it depends on: not any stage that the user has added.
            repo.commit(list(runner.stages)[-1], with_deps=True, force=True, relink=False)
    except DvcException as error:
        print(f"The results are complete, but DVC did not record them: {error}", file=sys.stderr)
    else:
        record.clear()
        record.update(dict.fromkeys(_recorded_files(runner)))
        record.save()


def _recorded_files(runner: Runner) -> set[FileSnapshot]:
    """All that DVC records, and its cache. Empty if that cache lies outside the workspace."""
    root, stages = runner.root, runner.stages.values()
    cache = sorted(root.glob(".dvc/cache/files/*/*"))
    paths = [*cache, *(root / name for name in ("dvc.lock", "dvc.yaml", PARAMS))]
    paths += sorted(root.glob(".dvc/config*"))
    paths += [path for stage in stages for path in sorted((root / stage.folder).rglob("*"))]
    paths += sorted((root / FOLDER).iterdir())
    return set(map(FileSnapshot.of, paths)) if cache else set()


def _tracked_by_git(root: Path) -> bool:
    from scmrepo.exceptions import SCMError
    from scmrepo.git import Git

    with suppress(SCMError), closing(Git(str(root))) as git:
        return Path(git.root_dir) == root or not git.is_ignored(str(root / ".dvc"))
    return False


def refresh_fingerprints(runner: Runner) -> None:
    (runner.root / FOLDER).mkdir(parents=True, exist_ok=True)
    for stage in runner.stages.values():
        recipe = runner.own_recipe(stage).model_dump_json()
        content = hashlib.sha256(recipe.encode()).hexdigest().encode() + b"\n"
        path = runner.root / fingerprint_path(stage)
        if not path.is_file() or path.read_bytes() != content:
            path.unlink(missing_ok=True)  # It may be a link into DVC's cache.
            path.write_bytes(content)
