"""A speed that is given for a file wins over the file's own. A folder's default fills gaps."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from bearingdx.cli import main
from bearingdx.tasks.workspace.init import init_workspace
from tests.monitoring.inboxes import Site, write
from tests.workspaces import CHEAP, compute, edit


def save(path, seed=0, fs=12_000, **stated):
    """Noise shows no shaft, so the speed that was assumed is reported as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, x=np.random.default_rng(seed).normal(size=12_000), fs=fs, **stated)
    return path


def test_in_training_the_manifests_row_wins(tmp_path):
    for seed, fs in enumerate((25_600, 25_600.5, 25_599.9)):
        save(tmp_path / f"raw/{seed}.npz", seed, fs, rpm=1800)
    write(tmp_path / "raw/manifest.csv", "file,label,rpm\n0.npz,a,1750\n1.npz,b,\n2.npz,c,\n")
    init_workspace(root := tmp_path / "ws", "folder", tmp_path / "raw")
    edit(root, *CHEAP)
    compute(root, until="validate")
    assert list(pd.read_parquet(root / "data/ingest/recordings.parquet").rpm) == [1750, 1800, 1800]

    # The three clocks count as one rate: nothing is cut off, and no rule complains.
    assert (
        json.loads((root / "data/segment/windowing.json").read_text())["band"]["cutoff_hz"] is None
    )
    findings = json.loads((root / "data/validate/findings.json").read_text())
    assert [each["complaints"] for each in findings if each["complaints"]] == []


def test_diagnose_applies_it_to_a_named_file_and_to_a_folders_gaps(tmp_path):
    stated, _ = save(tmp_path / "a.npz", rpm=1800), save(tmp_path / "b.npz")
    arguments = ["diagnose", os.fspath(stated), os.fspath(tmp_path), "--bearing=6205", "--json"]
    result = CliRunner().invoke(main, [*arguments, "--rpm=1500"], catch_exceptions=False)
    assert [json.loads(line)["rpm"] for line in result.stdout.splitlines()] == [1500, 1800, 1500]
    assert "states 1800 rpm, and 1500 was given; 1800 is used" in result.stderr


@pytest.mark.parametrize("as_option", [False, True])
def test_monitoring_applies_an_assets_own_and_fills_gaps_with_a_default(tmp_path, as_option):
    site = Site(tmp_path, "bearing: 6205" + ("" if as_option else "\nrpm: 1750"))
    given = {"rpm": 1750} if as_option else {}

    def speeds(**options):
        diagnosed = site.round(**given, **options).diagnosed
        return diagnosed, list(site.rows.sort_values("file").rpm)

    save(site.inbox / "pump/a.npz", 1, rpm=1800)
    save(site.inbox / "pump/b.npz", 2)
    assert speeds() == (2, [1800, 1750])
    assert speeds() == (0, [1800, 1750])
    write(site.inbox / "pump/asset.yaml", "rpm: 1750")
    assert speeds(redo=True) == (1, [1750, 1750])


def test_an_option_that_replaces_a_flat_inboxs_own_speed_wins_as_that_did(tmp_path):
    site = Site(tmp_path, "bearing: 6205\nrpm: 1700")
    save(site.inbox / "a.npz", rpm=1800)
    site.round(rpm=1750)
    assert list(site.rows.rpm) == [1750]
