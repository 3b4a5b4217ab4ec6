import re

import numpy as np
import pytest

from bearingdx import InputError
from bearingdx.datasets.xjtu_sy import catalogue, read_channel
from tests.datasets.xjtu_layout import HEADER, lookalike_channels, snapshot_text

CHANNELS = lookalike_channels(catalogue()[0], 1)
CLEAN = snapshot_text(CHANNELS)


def with_line(number, line):
    lines = CLEAN.split("\n")
    lines[number - 1] = line
    return "\n".join(lines)


def read(folder, content, channel="vertical"):
    (folder / "1.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_channel(folder / "1.csv", channel)


RESAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and capitals": CLEAN.replace(",", "\t").upper(),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,\n", 3) + " \n",
    "title": f'Prüfstand; 6" shaft, run 1\n\n{CLEAN}'.encode("cp1252"),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "UTF-16": CLEAN.encode("utf-16"),
    "the other sensor dead": snapshot_text(CHANNELS * [0, 1]),
    "swapped": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_gives_the_same_samples(tmp_path, form):
    np.testing.assert_array_equal(read(tmp_path, RESAVED[form]), CHANNELS[:, 1].astype(np.float32))


SPOILT = {
    "line 5 has 1 cell where the table has 2": with_line(5, "0.1"),
    "Horizontal.* has an empty cell at line 7": "title\n\n" + with_line(5, ",0.1"),
    "'#VALUE!' at line 5": with_line(5, "0.1,#VALUE!"),
    "'inf' at line 5": with_line(5, "0.1,inf"),
    "'0.1.x005' at line 5": with_line(5, "0.1,0.1\x005"),
    "sample 4 of .* is 1.07e.16, not an acceleration": with_line(5, "0.1,1.07E+16"),
    "is empty at line 5": with_line(5, ","),
    "has 32,767 rows": CLEAN.replace(CLEAN.split("\n")[4] + "\n", "", 1),
    "has 32,769 rows": CLEAN + "0.1,0.1\n",
    "has a header but no rows": HEADER,
    "is truncated": CLEAN[:-2],
    "may be cut off": CLEAN[:-1],
    "commas both between its numbers and in them": "title\n" + CLEAN.replace(".", ","),
    "save it with semicolons": CLEAN.replace(".", ",").replace(HEADER, HEADER + ",,"),
    "2 channels fit": CLEAN.replace("Horizontal", "Vertical"),
    "is empty": "",
    "has no channel .vertical_vibration_signals": CLEAN.replace("Vertical", "Axial"),
    "'-0,311' at line 2": with_line(2, '"{}","{}"'.format(*CHANNELS[0]).replace(".", ",")),
}


@pytest.mark.parametrize("message", SPOILT)
def test_a_spoilt_file_is_named_with_the_cause(tmp_path, message):
    with pytest.raises(InputError, match=rf"1\.csv.*{message}"):
        read(tmp_path, SPOILT[message])
