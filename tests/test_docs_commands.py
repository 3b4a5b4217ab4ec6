"""The manual's shell examples: those for users' own files are run, and all are parsed."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from bearingdx.bearing.orders import defect_orders
from bearingdx.cli import main
from bearingdx.params.file import draft_params, vary_params
from tests.machines import machine
from tests.workspaces import edit, shell

REPOSITORY = Path(__file__).parents[1]
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def commands(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    return [shlex.split(each, comments=True) for each in re.split(r"\n|&&", blocks) if each.strip()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_link_is_valid(page):
    for program, *arguments in filter(None, commands(page)):
        if program == "bearingdx":
            given = main.commands[arguments[0]].make_context("", arguments[1:]).params
            vary_params(draft_params("cwru", None)[1], given.get("assignments", ()))
        elif program == "python" and arguments[0].endswith(".py"):
            assert (REPOSITORY / arguments[0]).is_file()
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def write_export(path, *parts, seed):
    signal = machine(
        *parts, rpm=1797, fs=25_600, seconds=1, seed=seed, orders=defect_orders(6205)
    ).signal
    path.parent.mkdir(parents=True, exist_ok=True)
    table = np.column_stack([np.arange(signal.size) / 25_600, signal])
    np.savetxt(path, table, "%.9f", ",", header="time [s],horizontal [g]", comments="")


def test_the_examples_for_users_own_files_run_as_written(tmp_path, monkeypatch):
    for seed, name in enumerate(["healthy/run1", "healthy/run2", "outer/run3", "outer/run4"]):
        write_export(tmp_path / f"recordings/{name}.csv", *["outer"] * (seed > 1), seed=seed)
    for name in ("pump.csv", "new/a.csv"):
        write_export(tmp_path / name, "outer", seed=9)
    diagnosed = 0
    for page in ("your-data.md", "diagnosis.md"):
        monkeypatch.chdir(tmp_path)
        for program, *arguments in commands(REPOSITORY / "docs" / page):
            if program == "cd":
                monkeypatch.chdir(arguments[0])
            elif arguments == ["run"]:
                edit(Path(), "segment.windows_per_recording=16", "cluster.workers=1")
                shell(Path(), program, *arguments)
            else:
                result = CliRunner().invoke(main, arguments)
                assert result.exit_code == 0, result.output
                if arguments[0] == "diagnose":
                    diagnosed += 1
                    assert re.search(r'csv: outer|"faults": \["outer"\]', result.stdout)
    assert (diagnosed, (tmp_path / "pump.html").is_file()) == (6, True)
