import re
import shutil
from pathlib import Path

import pandas as pd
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
