"""``bearingdx diagnose`` without a model."""

import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from bearingdx.cli import main
from tests.machines import ORDERS, machine

GIVEN = ("--fs", "16000", "--rpm", "1500")
GEOMETRY = ("--geometry", "12,8,52,0")


@pytest.fixture
def folder(tmp_path):
    np.save(tmp_path / "a.npy", machine("outer").signal)
    np.save(tmp_path / "b<i>.npy", machine().signal)
    return tmp_path


def invoke(*arguments):
    return CliRunner().invoke(main, ["diagnose", *map(str, arguments)])


@pytest.mark.parametrize(
    "bearing", [GEOMETRY, ("--orders", ",".join(f"{part}={n:.3f}" for part, n in ORDERS.items()))]
)
def test_each_file_gets_a_line_with_its_evidence(folder, bearing):
    (folder / "c.npy").write_bytes(b"\x93NUMPY")
    result = invoke(folder, *GIVEN, *bearing, "--json")
    faulty, sound, bad = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2
    assert (faulty["verdict"], faulty["faults"], sound["verdict"]) == (
        "fault",
        ["outer"],
        "healthy",
    )
    assert faulty["rpm"] == pytest.approx(1480, rel=0.003)
    assert faulty["evidence"]["outer"]["score"] > 5 > sound["evidence"]["outer"]["score"]
    assert (bad["verdict"], "c.npy" in bad["error"]) == ("inconclusive", True)


def test_the_report_draws_each_file_and_keeps_its_name_as_text(folder, tmp_path_factory):
    page = tmp_path_factory.mktemp("out") / "new/page.html"
    result = invoke(folder, *GIVEN, *GEOMETRY, "--report", page)
    assert (result.exit_code, "a.npy: outer fault" in result.stdout) == (0, True)
    text = page.read_text()
    assert (text.count("<figure"), "b&lt;i&gt;.npy" in text, "b<i>" in text) == (10, True, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (GIVEN, "give --bearing"),
        ((*GIVEN, *GEOMETRY, "--bearing", "6205"), "only one of"),
        ((*GIVEN, "--bearing", "6206"), "not in the catalogue"),
        (("--fs", "16000", *GEOMETRY), "a.npy: states no speed"),
        ((*GIVEN, *GEOMETRY, "--report", "a.npy"), "must name an .html file"),
    ],
)
def test_what_is_missing_or_wrong_is_named(folder, options, words):
    result = invoke(folder / "a.npy", *options)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_it_imports_nothing_heavy(folder):
    command = [sys.executable, "-X", "importtime", "-m", "bearingdx", "diagnose", folder / "a.npy"]
    done = subprocess.run([*command, *GIVEN, *GEOMETRY], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"torch", "prefect", "dask", "sklearn", "matplotlib"}
