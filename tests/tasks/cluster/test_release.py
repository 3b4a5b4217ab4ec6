import shutil
import sys
from pathlib import Path

from bearingdx.tasks.cluster.release import release
from tests.workspaces import shell

REPOSITORY = Path(__file__).parents[3]
# What an editable install does in a checkout that has no symbolic links.
SCRIPT = """
import bearingdx
bearingdx.__path__.append(".")
from bearingdx.tasks.cluster.release import release
print(release())
"""


def test_without_symbolic_links_the_flows_and_tasks_still_count(tmp_path):
    for name in ("bearingdx", "flows", "tasks"):
        ignore = shutil.ignore_patterns("__pycache__", "flows", "tasks")
        shutil.copytree(REPOSITORY / name, tmp_path / name, ignore=ignore)

    def release_there():
        return shell(tmp_path, sys.executable, "-c", SCRIPT).stdout.strip()

    seen = [release_there()]
    assert seen == [release()]
    for name in ("flows/pipeline.py", "tasks/train.py"):
        with (tmp_path / name).open("a") as file:
            file.write("CHANGED = True\n")
        seen.append(release_there())
    assert len(set(seen)) == 3
