import pytest

from bearingdx.readers.front import read_channels


@pytest.fixture
def read(tmp_path):
    def read(*lines, end="\n"):
        (tmp_path / "a.csv").write_text("\n".join(lines) + end, "utf-8")
        return read_channels(tmp_path / "a.csv")

    return read
