import shutil

import numpy as np
import pytest

from bearingdx.bearing.orders import defect_orders
from bearingdx.errors import InputError
from bearingdx.monitoring.assets import find_assets
from bearingdx.monitoring.monitor import Monitor
from tests.monitoring.inboxes import SETTINGS, Site, record, signal_of, write


def assets(site, **given):
    found = find_assets(Monitor.plan(site.inbox, site.out, given, "UTC"), "inbox")
    return {asset.name: asset for asset in found}


def names(site):
    return {name: list(asset.inventory.paths) for name, asset in assets(site).items()}


def test_files_belong_to_their_subfolder_or_to_the_nearest_folder_with_settings(site):
    for name in ("a", "inbox/b", "pump/2024/c", "hall/fan/d", "hall/fan/temp/e", "hall/fan/f.log"):
        write(site.inbox / name, "")
    write(site.inbox / "hall/fan/Asset.yml.txt", "ignore: [temp, '*.log']")
    (site.inbox / "current").symlink_to("pump")
    (site.inbox / "pump/up").symlink_to("..")
    assert names(site) == {
        "inbox": ["a"],
        "./inbox": ["b"],
        "pump": ["2024/c"],
        "hall": [],
        "hall/fan": ["d"],
    }
    write(site.inbox / "asset.yaml", "one_asset: true\nignore: current")
    assert names(site) == {"inbox": ["a", "inbox/b", "pump/2024/c"], "hall/fan": ["d"]}


def test_the_nearest_setting_wins_and_options_lie_over_the_inboxs(site):
    write(site.inbox / "a/asset.yaml", "")
    write(
        site.inbox / "b/asset.yaml",
        "rpm: 900\nfs:\ngeometry: [8, 7.92, 34.55]\npoints: {1: {}, fan: {orders: {outer: 3.1}}}",
    )
    found = assets(site, rpm=1500)
    assert [
        (point.name, point.settings.rpm, point.settings.fs, point.settings.defect_orders())
        for point in found["a"].points + found["b"].points
    ] == [
        ("", 1500, 12_000, defect_orders("6205")),
        ("1", 900, None, defect_orders("UER204")),
        ("fan", 900, None, {"outer": 3.1}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rpm 1800", "for comparison:\n    rpm: "),
        ("repaired: 01.03.2026", "repaired must start with the year"),
        ("notify: {a: b}", "notify must be a URL"),
        ("rpm:1800", "a space after each colon"),
        ("RPM: 1800", "did you mean rpm?"),
        ("rpm: 1.480", "rpm must be at least 10, got 1.48"),
        ("bearing: 6205\norders: outer=3", "give only one of"),
        ("points: {a: {bearing: 9999}}", "points.a.bearing: '9999' is not in the catalogue"),
        ("model: nowhere", "model must be a trained model's folder"),
        ("rpm: 1\n\tfs: 2", "line 2: not valid YAML"),
        ("rpm: 1800".encode("utf-16"), "save the file as UTF-8"),
    ],
)
def test_a_wrong_asset_file_is_explained(tmp_path, text, message):
    site = Site(tmp_path, "")
    write(site.inbox / "pump/a.csv", "")
    write(site.inbox / "pump/asset.yaml", text)
    found = assets(site)
    assert message in found["pump"].problem
    assert str(site.inbox / "pump/asset.yaml") in found["pump"].problem
    assert (found["pump"].points, found["inbox"].problem) == ([], None)


def test_broken_defaults_are_not_guessed_at(site):
    write(site.inbox / "asset.yaml", "fs: many")
    write(site.inbox / "pump/asset.yaml", SETTINGS)
    assert "fs must be a number" in assets(site)["pump"].problem


def test_each_point_of_a_file_has_its_own_row(site):
    write(site.inbox / "rig/asset.yaml", "points: {left: {channel: 1}, right: {channel: 2}}")
    np.save(site.inbox / "rig/a.npy", np.c_[signal_of("healthy", 1), signal_of("inner", 2)])
    fleet = site.round()
    assert [(each.name, each.faults) for each in fleet.conditions] == [
        ("rig (right)", ["inner"]),
        ("rig (left)", []),
    ]
    assert (fleet.diagnosed, fleet.census()) == (1, {"suspect": 1})
    write(site.inbox / "rig/asset.yaml", "points: {left: {channel: 1}}")
    assert [each.state for each in site.round().conditions] == ["healthy", "retired"]


def test_the_history_stays_out_of_inboxes_and_of_other_peoples_folders(site, tmp_path):
    record(site.inbox / "a.npy", "healthy", 1)
    site.round()
    other = write(tmp_path / "mine/index.html", "mine").parent
    for inbox, out, message in [
        (site.inbox, site.inbox / "out", "must lie apart"),
        (site.inbox, tmp_path, "must lie apart"),
        (site.inbox, other, "holds other files"),
        (other, site.out, "holds the history of"),
        (tmp_path / "nowhere", site.out, "must be a folder"),
    ]:
        with pytest.raises(InputError, match=message):
            Monitor.plan(inbox, out, {}, "UTC")

    # An inbox may move, and may come to hold some other history.
    site.inbox = site.inbox.rename(tmp_path / "moved")
    shutil.copytree(site.out, site.inbox / "reports/monitor/x")
    fleet = site.round()
    assert (fleet.diagnosed, fleet.troubled, list(site.rows.asset)) == (0, False, ["inbox"])
