"""Sources of labelled recordings. Each is registered in :mod:`bearingdx.params.datasets`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from bearingdx.recording import Recording


class Dataset(Protocol):
    """Made from the workspace's folder and the data set's options."""

    simulated: bool
    credit: str

    def files(self) -> dict[str, Path]:
        """The user's own files that it reads, by name. Their content goes into the stamp."""

    def __len__(self) -> int:
        """The number of recordings."""

    def recordings(self, seed: int) -> Iterator["Recording"]:
        """Yield one at a time, so that a data set need not fit in memory."""
