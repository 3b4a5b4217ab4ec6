import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bearingdx import InputError
from bearingdx.datasets.options import XjtuSyOptions
from bearingdx.datasets.xjtu_sy import MAX_BYTES, catalogue
from bearingdx.segmentation.split import choose_split
from tests.datasets.xjtu_layout import STATES, lookalike_channels, tone_hz, write_xjtu_lookalike


def dataset(source, **options):
    return XjtuSyOptions(source=source and str(source), **options).make(Path())


def touch(folder, *names):
    """Empty files, which serve wherever only names may be looked at."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / (name if isinstance(name, str) else f"{name}.csv")).touch()
    return folder


@pytest.fixture
def real_xjtu():
    if not os.environ.get("BEARINGDX_TEST_DATA"):
        pytest.skip("set BEARINGDX_TEST_DATA to a folder that holds xjtu_sy/ to test on real data")
    return Path(os.environ["BEARINGDX_TEST_DATA"]) / "xjtu_sy"


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    return list(dataset(write_xjtu_lookalike(tmp_path_factory.mktemp("xjtu"))).recordings(0))


def test_the_real_files_get_the_states_that_their_signals_show(real_xjtu):
    found = {recording.name: recording for recording in dataset(real_xjtu).recordings(0)}
    healthy = ["1_1/1", "1_1/31", "1_1/61", "1_2/1"]
    outer = ["1_1/91", "1_1/123", "1_2/91", "1_2/121", "1_2/160", "1_2/161"]
    assert {name: recording.label for name, recording in found.items()} == {
        f"Bearing{name}.csv": "healthy" if name in healthy else "outer" for name in healthy + outer
    }
    assert all((r.signal.std() > 1) == (r.label == "outer") for r in found.values())
    assert found["Bearing1_1/1.csv"].signal.std() == pytest.approx(0.5638, abs=1e-3)


def test_fifteen_bearings_give_six_states_each_with_its_own_signal(recordings):
    bearings = Counter(label for label, _ in {(r.label, r.bearing_id) for r in recordings})
    assert [bearings[state] for state in STATES] == [15, 8, 3, 2, 1, 1]
    assert {(r.bearing_id[7], r.condition, r.rpm, r.fs) for r in recordings} == {
        ("1", "35Hz12kN", 2100, 25_600),
        ("2", "37.5Hz11kN", 2250, 25_600),
        ("3", "40Hz10kN", 2400, 25_600),
    }
    for recording in recordings:
        peak = np.abs(np.fft.rfft(recording.signal)).argmax() * recording.fs / recording.signal.size
        assert peak == pytest.approx(tone_hz(recording.label), abs=1)


def test_bearings_can_be_held_out_only_without_the_compound_states(recordings):
    table = pd.DataFrame(
        [(r.name, r.label, r.bearing_id, r.condition) for r in recordings],
        columns=["recording", "label", "bearing_id", "condition"],
    )
    split = choose_split(table, "auto", seed=0)
    assert split.kind == "recording"
    assert set(table.label[table.recording.map(split.roles) == "test"]) == set(STATES)
    with pytest.raises(InputError, match=r"too few for inner\+outer, inner\+outer\+ball\+cage"):
        choose_split(table, "bearing", seed=0)
    assert choose_split(table[table.label.isin(STATES[:4])], "auto", seed=0).kind == "bearing"


def test_the_full_download_gives_a_bounded_and_balanced_choice(tmp_path):
    for bearing in catalogue():
        touch(tmp_path / bearing.condition / bearing.name, *range(1, bearing.lifetime + 1))
    assert sum(bearing.lifetime for bearing in catalogue()) == 9216

    faults = {bearing.name: bearing.fault for bearing in catalogue()}
    chosen = [(path.parent.name, int(path.stem)) for path in dataset(tmp_path).files().values()]
    states = Counter("healthy" if minute <= 2 else faults[name] for name, minute in chosen)
    assert states == {**dict.fromkeys(STATES, 30), "inner+outer": 10}
    assert [minute for name, minute in chosen if name == "Bearing1_4"] == [1, 2, 122]
    assert [minute for name, minute in chosen if name == "Bearing3_3"] == [1, 2, *range(362, 372)]
    assert list(dataset(tmp_path, states=["inner", "cage"], recordings_per_state=2).files()) == [
        "Bearing1_4/122.csv",
        "Bearing2_1/491.csv",
        "Bearing2_3/533.csv",
        "Bearing3_3/371.csv",
    ]


@pytest.mark.parametrize(
    ("name", "minutes", "kept"),
    [
        ("Bearing1_1", [9, 10, 62, 63, 87, 88], [9, 10, 62, 88]),
        ("Bearing1_4", [1, 100, 121], [1]),
        ("Bearing3_1", [1, 2000, 2350], [1]),
        ("Bearing3_5", [5, 6, 40], [5]),
    ],
)
def test_a_partial_copy_is_judged_by_the_published_run(tmp_path, name, minutes, kept):
    files = dataset(touch(tmp_path / name, *minutes)).files()
    assert list(files) == [f"{name}/{minute}.csv" for minute in kept]


def test_bearings_are_found_at_any_depth_in_any_case_among_strays_and_links(tmp_path):
    source = tmp_path / "source"
    touch(
        source / "a" / "b" / "BEARING1_1", "001.CSV", "._2.csv", ".DS_Store", "3.pdf", "4 (1).csv"
    )
    touch(source / "copy" / "Bearing1_1", 1)
    touch(source / "Bearing9_9", 1)
    touch(tmp_path / "disk" / "bearing2_4", 42)
    (source / "linked").symlink_to(tmp_path / "disk")
    (source / "loop").symlink_to(source)
    assert dataset(source).files() == {
        "Bearing1_1/1.csv": source / "a" / "b" / "BEARING1_1" / "001.CSV",
        "Bearing2_4/42.csv": source / "linked" / "bearing2_4" / "42.csv",
    }


def test_the_channel_is_an_option(tmp_path):
    write_xjtu_lookalike(tmp_path, ["Bearing1_1"], last=0)
    expected = lookalike_channels(catalogue()[0], 1)
    for place, options in enumerate([{}, {"channel": "Vertical"}]):
        (recording,) = dataset(tmp_path / "35Hz12kN", **options).recordings(0)
        np.testing.assert_allclose(recording.signal, expected[:, place], rtol=1e-6)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda run: shutil.rmtree(run.parent), "must be a folder of XJTU-SY files"),
        (lambda run: (run / "1.csv").unlink(), "holds no XJTU-SY bearing"),
        (lambda run: touch(run, 124), "124.csv: Bearing1_1 ran from minute 1 to 123"),
        (lambda run: touch(run, 0), "0.csv: Bearing1_1 ran from minute 1 to 123"),
        (lambda run: os.truncate(run / "1.csv", MAX_BYTES + 1), "1.csv: larger than the limit"),
        (
            lambda run: (touch(run.parent / "old" / run.name) / "1.csv").write_text("other"),
            "1.csv and .*1.csv differ",
        ),
        (
            lambda run: (run / "1.csv").rename(run / "70.csv"),
            "no file can be given .* Bearing1_1 is outer in minutes 88 to 123",
        ),
    ],
)
def test_a_bad_source_is_named(tmp_path, spoil, message):
    spoil(touch(tmp_path / "source" / "Bearing1_1", 1))
    with pytest.raises(InputError, match=message):
        dataset(tmp_path / "source").files()


def test_without_a_source_it_says_where_to_get_the_files():
    with pytest.raises(InputError, match=r"dataset\.source .* fetch them from https://"):
        dataset(None).files()


def test_a_state_that_no_bearing_has_is_refused():
    with pytest.raises(ValueError, match="must be among healthy, outer"):
        XjtuSyOptions(states=["healthy", "ball"])


def test_where_the_files_lie_stays_out_of_the_stamp():
    assert XjtuSyOptions(source="here").model_dump() == XjtuSyOptions(source="there").model_dump()


def test_listing_the_files_loads_no_heavy_library():
    code = "import sys, bearingdx.datasets.xjtu_sy; print({'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
