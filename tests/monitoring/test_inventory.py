"""Every file in the inbox is accounted for."""

import json
import os
import sys
import zipfile

import pytest

from tests.monitoring.inboxes import record, signal_of, write
from tests.monitoring.plant import notices, states


def listed(fleet, kind):
    return {name for _, _, names in fleet.passed_over(kind) for name in names}


@pytest.mark.parametrize(("archives", "state"), [(4, "silent"), (1, "inconclusive")])
def test_recordings_that_come_zipped_are_bad_and_never_healthy(site, archives, state):
    site.days("pump", ["healthy"] * 3)
    for day in range(4, 8):
        with zipfile.ZipFile(site.inbox / f"pump/part {day % archives}.zip", "a") as archive:
            archive.writestr(f"2024-03-0{day}_12-00.raw", signal_of("outer", day).tobytes())
    fleet = site.round()
    assert (fleet.conditions[0].state, fleet.count("bad"), fleet.troubled) == (
        state,
        archives,
        True,
    )


def test_an_asset_with_only_json_is_listed_and_someone_is_told(site):
    for day in (1, 2, 3):
        write(site.inbox / f"fan/{day}.json", json.dumps(signal_of("outer", day).tolist()))
    assert states(site) == {"fan": "silent"}
    assert notices(site, "asset", "kind") == [("fan", "silent")]


def test_what_lies_beside_recordings_is_listed_but_does_no_harm(site):
    site.days("pump", ["healthy"])
    write(site.inbox / "pump/asset.yaml", "ignore: old")
    strays = {"2024-03-01_12-00.json": " " * 9000, "logger.json": "{}", "a.jpg": "", ".x": ""}
    for name, content in {**strays, "old/a.npy": ""}.items():
        write(site.inbox / "pump" / name, content)
    fleet = site.round()
    assert listed(fleet, "left out") == {*strays, "old"}
    assert (fleet.conditions[0].state, fleet.troubled) == ("healthy", False)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_in_latin_1_affect_no_other_file(site):
    odd = os.fsdecode("Lüfter".encode("latin-1"))
    site.days("pump", ["outer"] * 3)
    site.round()
    write(site.inbox / f"{odd}.csv", "")
    site.days(odd, ["inner"] * 3)
    record(site.inbox / f"pump/{odd}.npy", "outer", 9)
    fleet = site.round()
    assert [each.state for each in fleet.conditions] == ["alarm", "alarm", "inconclusive"]
    assert (fleet.diagnosed, fleet.count("bad")) == (4, 1)
    assert "is empty" in "".join(fleet.errors()).encode().decode()
    assert fleet.report.read_text().count("<h3") == 3


def test_numbered_machines_stay_apart_and_the_user_is_told_how_to_join_them(site):
    site.days("hall A/101", ["outer"] * 3)
    site.days("hall A/102", ["healthy"] * 3)
    assert states(site) == {"hall A/101": "alarm", "hall A/102": "healthy"}
    assert "one_asset: true" in site.round().describe()


@pytest.mark.parametrize(
    "folder", ["2024/03/01", "2024-03", "20240301", "240301", "01.03.2024", "day 3", "1709290800"]
)
def test_a_folder_that_is_named_as_a_date_is_no_asset(site, folder):
    record(site.inbox / "pump" / folder / "a.npy", "healthy", 1)
    assert list(states(site)) == ["pump"]


def test_an_archive_that_is_named_after_an_earlier_hour_still_counts(site):
    site.days("pump", ["healthy"] * 3)
    write(site.inbox / "pump/2024-03-03_00-00_export.zip", b"PK\x03\x04")
    assert states(site) == {"pump": "inconclusive"}


def test_a_preview_does_not_turn_a_json_recording_into_its_notes(site):
    write(site.inbox / "fan/r1.json", json.dumps(signal_of("outer", 1).tolist()))
    write(site.inbox / "fan/r1.png", "")
    assert listed(site.round(), "bad") == {"r1.json"}


def test_machines_that_are_numbered_like_years_are_told_by_their_stamps(site):
    site.days("hall/2021", ["outer"] * 3)
    site.days("hall/2022", ["healthy"] * 3, first=4)
    assert states(site) == {"hall/2021": "alarm", "hall/2022": "healthy"}


def test_an_asset_whose_folders_have_become_assets_leaves_no_alarm_behind(site):
    site.days("hall/101", ["outer"] * 3)
    joined = write(site.inbox / "hall/asset.yaml", "one_asset: true")
    site.round()
    joined.unlink()
    assert states(site) == {"hall/101": "alarm", "hall": "retired"}
    assert notices(site, "asset", "stands") == [("hall", False), ("hall/101", True)]
