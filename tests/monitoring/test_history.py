import re
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bearingdx.errors import InputError
from bearingdx.monitoring import history
from bearingdx.monitoring.outbox import Outbox

STORED = Path(__file__).parents[1] / "stored/monitor-1"


def test_version_1_opens_and_carries_on(site):
    shutil.copytree(STORED, site.out)
    site.days("pump", ["outer"], first=6)
    (condition,) = site.round().conditions
    assert list(site.rows.verdict) == ["healthy"] * 2 + ["fault"] * 4
    assert (condition.state, condition.since.day) == ("alarm", 3)
    assert [notice.state for notice in Outbox(site.out).notices] == ["sent"]
    assert len(pd.read_parquet(site.out / "history")) == 6


def test_a_newer_or_damaged_history_is_refused_and_kept(site):
    shutil.copytree(STORED, site.out)
    site.days("pump", ["outer"], first=6)
    (path,) = (site.out / "history").iterdir()
    pq.write_table(pq.read_table(path).replace_schema_metadata({"format_version": "3"}), path)
    for content, message in [(path.read_bytes(), "version 3.*upgrade"), (b"PAR1", "is damaged")]:
        path.write_bytes(content)
        (problem,) = site.round().problems()
        assert re.search(f"{path.name}: .*{message}", problem)
        with pytest.raises(InputError, match=f"{path.name}: .*{message}"):
            history.read_history(path.parent)
        assert [each.read_bytes() for each in path.parent.iterdir()] == [content]


def test_a_new_row_leaves_full_files_alone_and_sorts_into_place(site, monkeypatch):
    monkeypatch.setattr(history, "ROWS_PER_FILE", 2)
    site.days("pump", ["stopped"] * 3, first=5)
    site.round()
    full, _ = sorted((site.out / "history").iterdir())
    before = full.stat().st_ino, full.stat().st_mtime_ns
    site.days("pump", ["stopped"], first=1)
    site.round()
    assert (full.stat().st_ino, full.stat().st_mtime_ns) == before
    assert list(site.rows.time.dt.day) == [1, 5, 6, 7]


def test_converting_version_1_keeps_every_value_even_if_it_is_killed(site):
    shutil.copytree(STORED, site.out)
    (path,) = (site.out / "history").iterdir()
    before, second = pq.read_table(path), path.with_stem(path.stem[:-1] + "2")
    pq.write_table(before.slice(0, 2), path)
    pq.write_table(before.slice(2), second)
    unconverted = second.read_bytes()
    site.days("other", ["healthy"])
    site.round()
    second.write_bytes(unconverted)
    site.round()
    after = pa.concat_tables(pq.read_table(each) for each in (path, second))
    assert after.select(before.column_names).to_pylist() == before.to_pylist()
    assert after["arrival"].to_pylist() == [1, 2, 3, 4, 5]


def test_version_2_opens_and_carries_on(site):
    shutil.copytree(STORED.with_name("monitor-2"), site.out)
    site.days("pump", ["outer"], first=7)
    (condition,) = site.round().conditions
    assert list(site.rows.arrival) == [1, 2, 3, 4, 5, 6, 7]
    assert (condition.state, condition.since.day, condition.severity) == ("alarm", 4, "moderate")
    assert [(each.state, each.stands) for each in Outbox(site.out).notices] == [("sent", True)]


@pytest.mark.parametrize(
    "name", ["{} (conflicted copy 2026-01-02)", "{}-LAPTOP", "Copy of {}", "{}-1", "{} 2"]
)
def test_a_sync_clients_copy_is_ignored(site, name):
    site.days("pump", ["healthy", "outer", "outer"])
    site.round()
    (path,) = (site.out / "history").iterdir()
    shutil.copy(path, path.with_stem(name.format(path.stem)))
    fleet = site.round()
    assert (fleet.conditions[0].state, len(site.rows)) == ("suspect", 3)
    assert name.format(path.stem) in fleet.describe()


def test_no_flipped_bit_changes_the_rows_unseen(site):
    site.days("pump", ["healthy", "outer"])
    site.round()
    (path,) = (site.out / "history").iterdir()
    rows, content, refused = site.rows, path.read_bytes(), 0
    for place in range(0, len(content), 37):
        flipped = bytes([content[place] ^ 1 << place % 8])
        path.write_bytes(content[:place] + flipped + content[place + 1 :])
        try:
            pd.testing.assert_frame_equal(site.rows, rows)
        except InputError:
            refused += 1
    assert refused > 50
