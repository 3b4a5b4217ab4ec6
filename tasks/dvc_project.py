"""Make a workspace a DVC project, and tell DVC what a run has done."""

import logging
import sys
from contextlib import chdir, closing, suppress
from pathlib import Path

from bearingdx.tasks.dvc_file import dvc_yaml
from bearingdx.tasks.fingerprints import refresh_fingerprints
from bearingdx.tasks.runner import Runner
from bearingdx.tasks.workspace import STATE
from bearingdx.telemetry import disable_telemetry

_STARTING_FILES = {
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    # DVC writes a .gitignore beside each method's folder, which is no input of the report.
    ".dvcignore": "__pycache__\n/data/.scratch\n/data/*/.gitignore\n",
    f"{STATE}/.gitignore": "*\n",
}


def ensure_project(root: Path) -> None:
    """Add whatever ``dvc repro`` needs and the folder lacks. No existing file is changed."""
    if not (root / ".dvc").exists() and not _tracked_by_git(root):
        from scmrepo.git import Git

        Git.init(str(root), _backend="dulwich").close()
    for name, text in {**_STARTING_FILES, "dvc.yaml": dvc_yaml()}.items():
        if not (root / name).exists():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)


def record_run(runner: Runner) -> None:
    """Commit the stages' outputs to DVC, so that ``dvc repro`` has nothing left to do."""
    disable_telemetry()
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    logging.getLogger("dvc").setLevel(logging.ERROR)
    ensure_project(runner.root)
    refresh_fingerprints(runner)
    try:
        with chdir(runner.root), Repo() as repo:
            # The last stage and what it depends on: not any stage that the user has added.
            repo.commit(list(runner.stages)[-1], with_deps=True, force=True, relink=False)
    except DvcException as error:
        print(f"The results are complete, but DVC did not record them: {error}", file=sys.stderr)


def _tracked_by_git(root: Path) -> bool:
    from scmrepo.exceptions import SCMError
    from scmrepo.git import Git

    with suppress(SCMError), closing(Git(str(root))) as git:
        return not git.is_ignored(str(root / ".dvc"))
    return False
