from functools import partial

import pytest

from bearingdx import InputError
from bearingdx.readers.text import spreadsheets

read_cells = partial(spreadsheets.read_cells, is_heading=("file", "label", "rpm").__contains__)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8", "外輪の傷"),
        ("utf-8-sig", "наружное кольцо"),
        ("utf-16", "défaut, léger"),
        ("cp1252", "Wälzkörper"),
        ("gbk", "外圈故障"),
    ],
)
def test_cells_keep_their_text_and_their_line(tmp_path, separator, encoding, label):
    text = f'file;label\r\n\r\n007;"{label}"\r\n;\r\nb;"two\nlines"\r\n c '
    (tmp_path / "m.csv").write_bytes(text.replace(";", separator).encode(encoding))
    rows = [["file", "label"], [], ["007", label], [], ["b", "two\nlines"], [], ["c"]]
    assert read_cells(tmp_path / "m.csv") == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", []),
        ("sep=;\na,b;c\n", [[], ["a,b", "c"]]),
        ("file;rpm\na,b;1,5\n", [["file", "rpm"], ["a,b", "1,5"]]),
        ("file\nrun 1.csv\n", [["file"], ["run 1.csv"]]),
        ("file  label\na  ok\n", [["file", "label"], ["a", "ok"]]),
        ("the file label rpm list\nfile,label\n", [["the file label rpm list"], ["file", "label"]]),
    ],
)
def test_cells_are_parted_as_the_heading_is(tmp_path, text, rows):
    (tmp_path / "m.csv").write_text(text)
    assert read_cells(tmp_path / "m.csv") == rows


def test_cells_refuse_an_open_quote_and_a_large_file(tmp_path, monkeypatch):
    (tmp_path / "m.csv").write_text('file,label\na,"ok\nb,worn\n')
    with pytest.raises(InputError, match="line 2: a quote opens"):
        read_cells(tmp_path / "m.csv")
    monkeypatch.setattr(spreadsheets, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read_cells(tmp_path / "m.csv")
