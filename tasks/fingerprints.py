"""DVC's first step: a small file per stage for what DVC cannot watch by itself.

DVC decides from ``dvc.lock`` before any stamp is read, and both the installed code and the user's
recordings lie outside the workspace. Each stage depends on its file, which changes when they do.
"""

import hashlib

from bearingdx.tasks.runner import Runner
from bearingdx.tasks.stage import Stage

FINGERPRINT = "fingerprint"
FOLDER = "data/fingerprints"


def fingerprint_path(stage: Stage) -> str:
    return f"{FOLDER}/{stage.name}.txt"


def refresh_fingerprints(runner: Runner) -> None:
    (runner.root / FOLDER).mkdir(parents=True, exist_ok=True)
    for stage in runner.stages.values():
        recipe = runner.own_recipe(stage).model_dump_json()
        content = hashlib.sha256(recipe.encode()).hexdigest().encode() + b"\n"
        path = runner.root / fingerprint_path(stage)
        if not path.is_file() or path.read_bytes() != content:
            path.unlink(missing_ok=True)  # It may be a link into DVC's cache.
            path.write_bytes(content)
