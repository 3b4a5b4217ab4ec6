"""Several channels give one verdict, and no option that is given twice is dropped."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from bearingdx import InputError, diagnose, read_several
from bearingdx.cli import main
from bearingdx.datasets.other_sources import add_source
from bearingdx.diagnosis.files import Examiner
from tests.machines import ORDERS, machine
from tests.monitoring.inboxes import Site

OPTIONS = ["--fs", 16_000, "--rpm", 1480, "--geometry", "12,8,52"]


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def axes(tmp_path_factory):
    path = tmp_path_factory.mktemp("axes") / "fan.csv"
    belt = add_source(
        machine(seed=2), "belt", 0.31 * 1480 / 60, level=1, rng=np.random.default_rng(0)
    )
    columns = {"X [g]": machine(), "Y [g]": machine("outer", seed=1), "Z [g]": belt}
    table = pd.DataFrame({name: each.signal for name, each in columns.items()})
    table.assign(probe=40 + np.sin(table.index / 999)).to_csv(path, index=False)
    return path


def test_a_fault_on_any_channel_counts_in_any_order():
    channels = [machine(), machine("inner", seed=1), machine("outer", seed=2)]
    found, backwards = diagnose(channels), diagnose(channels[::-1])
    assert (set(found.faults), found.faults) == ({"inner", "outer"}, backwards.faults)
    assert [found.evidence[part].channel for part in ("inner", "outer")] == ["2", "3"]
    assert found.levels.rms == max(each.signal.std() for each in channels)


def test_healthy_needs_every_channel_and_only_one_needs_to_see_the_shaft():
    sound, quiet = machine(), machine(seed=1, shaft=0)
    assert diagnose([sound, quiet]).verdict == "healthy"
    dead = replace(quiet, signal=0 * quiet.signal, channel="Z")
    found = diagnose([sound, dead])
    assert (found.verdict, found.reason[:33]) == (
        "inconclusive",
        "channel Z: the signal is constant",
    )
    assert diagnose([dead, machine("outer")]).faults == ["outer"]


def test_levels_compare_channels_in_one_unit():
    fault, sound = replace(machine("outer"), unit="m/s2"), replace(machine(), unit="g")
    levels = diagnose([sound, fault]).levels
    assert (levels.rms, levels.unit) == (pytest.approx(9.80665 * sound.signal.std()), "m/s2")


def test_a_class_of_machine_that_gives_no_zone_is_not_passed_over(axes):
    result = call("diagnose", axes, *OPTIONS, "--channel=probe", "--machine=large-rigid")
    assert "has no zone" in result.stderr


def test_channels_may_differ_in_rate_but_not_in_speed():
    assert diagnose([machine(fs=8000, seconds=5), machine("outer")]).faults == ["outer"]
    with pytest.raises(InputError, match="differ in their speed"):
        diagnose([machine(), machine(rpm=990)])


def test_all_takes_the_channels_of_motion_and_each_only_once(axes):
    assert [each.channel for each in read_several(axes, fs=16_000)] == ["X", "Y", "Z"]
    assert [each.channel for each in read_several(axes, ["z", 3, "ALL"], fs=1)] == ["Z", "X", "Y"]


def test_all_says_which_channel_it_cannot_use(tmp_path):
    np.savez(tmp_path / "a.npz", x=np.arange(99.0) % 7, y=np.full(99, np.nan))
    with pytest.warns(UserWarning, match="'y' is left out: it has NaN"):
        assert len(read_several(tmp_path / "a.npz", fs=100)) == 1


@pytest.mark.parametrize(
    ("more", "verdict", "channel"),
    [
        ("--channel x", "healthy", "X"),
        ("--channel y --channel x", "fault", "Y"),
        ("--channel all", "fault", "Y"),
        ("--channel x --channel z", "inconclusive", "Z"),
        ("--channel z --other belt=0.31 --other mesh=31", "healthy", "Z"),
    ],
)
def test_the_command_takes_channels_and_sources(axes, more, verdict, channel):
    result = call("diagnose", axes, *OPTIONS, *more.split(), "--machine", "large-rigid", "--json")
    line = json.loads(result.stdout)
    assert (line["verdict"], line["channel"], line["levels"]["zone"]) == (verdict, channel, "D")
    assert (
        bool(line["severity"]) == (verdict == "fault") == (line["evidence"]["outer"]["depth"] > 0.5)
    )


@pytest.mark.parametrize(
    "command",
    [
        "diagnose a.csv --bearing 6205 --bearing=6203",
        "diagnose a.csv --bearing 6205 --rpm 1 --json --rpm 2",
        "monitor inbox --out a --out b",
        "inspect a.csv --channel 1 --channel 2",
    ],
)
def test_an_option_that_takes_one_value_is_refused_twice(command):
    result = call(*command.split())
    assert (result.exit_code, "is given 2 times" in result.stderr) == (2, True)


def test_a_model_refuses_several_channels(axes):
    with pytest.raises(InputError, match="a model takes one channel"):
        Examiner(model=object(), orders=ORDERS, channel="all", fs=16_000).examine(axes)


def test_an_asset_takes_the_same_keys(axes, tmp_path):
    site = Site(tmp_path)
    (folder := site.inbox / "fan").mkdir(parents=True)
    (folder / "a.csv").write_bytes(axes.read_bytes())
    (folder / "asset.yaml").write_text(
        "rpm: 1480\nfs: 16000\ngeometry: 12, 8, 52\nsettle_seconds: 0\n"
        "channel: [x, 3]\nother: {belt: 0.31}\nmachine: medium-rigid\n"
    )
    site.round()
    (row,) = site.rows.itertuples()
    assert (row.verdict, "belt at 7.6" in row.reason, "zone D" in row.reason) == (
        "healthy",
        True,
        True,
    )
