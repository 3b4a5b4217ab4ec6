import doctest
import pkgutil
import shutil
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import bearingdx
from tests.workspaces import shell

REPOSITORY = Path(__file__).parents[1]


def test_the_examples_in_docstrings_run():
    names = [module.name for module in pkgutil.walk_packages(bearingdx.__path__, "bearingdx.")]
    results = [doctest.testmod(import_module(name)) for name in names if "__main__" not in name]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0


def test_every_public_name_resolves():
    assert [getattr(bearingdx, name).__name__ for name in bearingdx.__all__] == dir(bearingdx)


def test_the_wheel_holds_every_file_under_one_top_level_name(tmp_path):
    for name in ("bearingdx", "flows", "tasks"):
        shutil.copytree(
            REPOSITORY / name,
            tmp_path / name,
            symlinks=True,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / name, tmp_path)
    expected = {
        f"bearingdx/{path.relative_to(tmp_path)}".replace("bearingdx/bearingdx/", "bearingdx/")
        for name in ("bearingdx", "flows", "tasks")
        for path in (tmp_path / name).rglob("*")
        if path.is_file()
    }
    shell(tmp_path, sys.executable, "-m", "build", "--wheel", "--no-isolation")
    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
