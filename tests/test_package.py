import doctest
import json
import os
import pkgutil
import re
import shlex
import shutil
import sys
import sysconfig
import zipfile
from collections import Counter
from importlib import import_module
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

import bearingdx
from bearingdx.cli import main
from bearingdx.tasks.workspace.dvc_project import ensure_project
from tests.workspaces import CHEAP, CHEAP_STAGES, edit, shell, without

REPOSITORY = Path(__file__).parents[1]
FOLDERS = ("bearingdx", "flows", "tasks")
FILES = """pyproject.toml README.md LICENSE params.yaml dvc.yaml data/README.md reports/README.md
.gitignore .gitattributes .dvcignore .dvc/config .dvc/.gitignore"""
TINY = (*CHEAP, "dataset.bearings=2", "dataset.seconds=0.3")


def test_the_examples_in_docstrings_run():
    names = [module.name for module in pkgutil.walk_packages(bearingdx.__path__, "bearingdx.")]
    results = [doctest.testmod(import_module(name)) for name in names if "__main__" not in name]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0


def test_every_public_name_resolves():
    assert [getattr(bearingdx, name).__name__ for name in bearingdx.__all__] == dir(bearingdx)


def test_no_name_is_given_to_two_classes():
    sources = (path for name in FOLDERS for path in (REPOSITORY / name).rglob("*.py"))
    names = re.findall(r"(?m)^class ([A-Z]\w*)", "".join(p.read_text("utf-8") for p in sources))
    assert [name for name, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize(
    ("module", "switches"),
    [
        ("flows", {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}),
        ("validation", {"GX_ANALYTICS_ENABLED": "false"}),
    ],
)
def test_telemetry_is_off_before_its_library_can_be_imported(module, switches, tmp_path):
    script = f"import bearingdx.{module}, json, os; print(json.dumps(dict(os.environ)))"
    env = without(*switches)
    found = json.loads(shell(tmp_path, sys.executable, "-c", script, env=env).stdout)
    assert switches.items() <= found.items()


@pytest.mark.parametrize("name", main.commands)
def test_every_commands_help_has_an_example_that_it_accepts(name):
    shown = CliRunner().invoke(main, [name, "--help"]).stdout.partition("Example:")[2]
    examples = re.findall(rf"^ +bearingdx {name}\b(.*)", shown, re.MULTILINE)
    assert examples
    command = main.commands[name]
    for example in examples:
        command.make_parser(click.Context(command)).parse_args(shlex.split(example))


def test_the_hooks_run_the_linters_of_make():
    recipe = re.search(r"^lint:.*\n((?:\t.*\n)+)", (REPOSITORY / "Makefile").read_text(), re.M)[1]
    (local,) = YAML().load(REPOSITORY / ".pre-commit-config.yaml")["repos"]
    assert [hook["entry"].removesuffix(" --force-exclude") for hook in local["hooks"]] == [
        line.strip().removesuffix(" .") for line in recipe.splitlines()
    ]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A repository that holds the package as it is now, committed or not."""
    root = tmp_path_factory.mktemp("project")
    for name in FOLDERS:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / name, root / name, symlinks=True, ignore=ignore)
    for name in FILES.split():
        (root / name).parent.mkdir(exist_ok=True)
        shutil.copy(REPOSITORY / name, root / name)
    shell(root, "git", "init")
    shell(root, "git", "add", "--all")
    shell(root, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m.")
    return root


def test_make_run_counts_the_stages_and_leaves_the_checkout_clean(project, tmp_path):
    shell(tmp_path, "git", "clone", project, "clone")
    root = tmp_path / "clone"
    edit(root, *TINY)
    before = shell(root, "git", "diff").stdout
    recipe = re.search(r"^run:.*\n\t.venv/bin/(.*)", (REPOSITORY / "Makefile").read_text(), re.M)
    assert shell(root, *recipe[1].split()).stderr.splitlines()[:2] == [
        "ingest: stage 1 of 9",
        "segment: stage 2 of 9",
    ]
    assert (root / "reports/index.html").is_file()
    ensure_project(root)
    assert shell(root, "git", "status", "--porcelain").stdout == " M params.yaml\n"
    assert shell(root, "git", "diff").stdout == before


def files_of(project):
    return {
        f"bearingdx/{path.relative_to(project)}".replace("bearingdx/bearingdx/", "bearingdx/")
        for name in FOLDERS
        for path in (project / name).rglob("*")
        if path.is_file()
    }


def install(requirement, site):
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", site)
    shell(site.parent, sys.executable, "-m", "pip", "--isolated", "install", *options, requirement)
    files = (path for path in site.glob("bearingdx/**/*") if path.is_file())
    return {path.relative_to(site).as_posix() for path in files}


def test_an_install_from_a_git_url_holds_every_file(project, tmp_path):
    assert install(f"git+{project.as_uri()}", tmp_path / "site") == files_of(project)


def test_the_wheel_has_one_top_level_name_and_runs_the_pipeline_without_git(project, tmp_path):
    shell(project, sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files_of(
            project
        )
    site, root = tmp_path / "site", tmp_path / "ws"
    assert {"bearingdx/py.typed", "bearingdx/reporting/pipeline/page.html"} <= install(wheel, site)

    # Only the installed command and DVC are on the path: no Git, and nothing of the checkout.
    (site / "bin/dvc").symlink_to(Path(sysconfig.get_path("scripts")) / "dvc")
    env = os.environ | {"PATH": str(site / "bin"), "PYTHONPATH": str(site)}
    where = "import bearingdx.tasks as tasks; print(tasks.__file__)"
    assert shell(tmp_path, sys.executable, "-c", where, env=env).stdout.startswith(str(site))
    shell(tmp_path, "bearingdx", "init", "ws", env=env)
    shell(root, "bearingdx", "run", *(f"--set={each}" for each in TINY), env=env)
    assert list(json.loads((root / "reports/run.json").read_text())["stages"]) == CHEAP_STAGES

    page = (root / "reports/index.html").read_bytes()
    (root / "reports/index.html").unlink()
    assert "report: computed" in shell(root, "dvc", "repro", "--no-run-cache", env=env).stdout
    assert (root / "reports/index.html").read_bytes() == page
