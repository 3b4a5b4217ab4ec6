"""Where a data set's files come from: the user's folder, or a download into their cache."""

import filecmp
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from bearingdx.errors import InputError
from bearingdx.signal.recording import Recording


def source_folder(root: Path, source: str, holding: str) -> Path:
    """Resolve ``dataset.source``, which may be relative to the workspace."""
    folder = root / Path(source).expanduser()
    if not folder.is_dir():
        raise InputError(f"dataset.source must be a folder of {holding} files, got {folder}")
    return folder


def one_copy(copies: Sequence[Path], max_bytes: int) -> Path:
    """Return the first of a file's copies, if it is small enough and they all agree."""
    first, *others = copies
    if first.stat().st_size > max_bytes:
        raise InputError(f"{first}: larger than the limit of {max_bytes:,} bytes")
    for other in others:
        if not filecmp.cmp(first, other, shallow=False):
            raise InputError(f"{first} and {other} differ; keep only one in the source")
    return first


def download(dataset: str, url: str, checksums: dict[str, str]) -> dict[str, Path]:
    """Return each file's path, fetching those that are absent or damaged."""
    import pooch

    from bearingdx.progress import progress

    pooch.get_logger().setLevel(logging.WARNING)
    store = pooch.create(
        pooch.os_cache("bearingdx") / dataset, url, registry=checksums, retry_if_failed=1
    )
    paths: dict[str, Path] = {}
    for name in progress(checksums, len(checksums), "download"):
        try:
            paths[name] = Path(store.fetch(name))
        except (OSError, ValueError) as error:
            cause = "it does not match its checksum" if "hash" in str(error) else str(error)
            wanted = "".join(
                f"\n  {store.get_url(other)}"
                for other in checksums
                if other == name or not (store.abspath / other).exists()
            )
            raise InputError(
                f"{name} could not be downloaded: {cause}\n"
                f"Fetch these files by other means:{wanted}\n"
                f"and put them in {store.abspath}, or set dataset.source to a folder of them."
            ) from error
    return paths


class Dataset(Protocol):
    """Made from the workspace's folder and the data set's options."""

    simulated: bool
    credit: str

    def files(self) -> dict[str, Path]:
        """The user's own files that it reads, by name. Their content goes into the stamp."""

    def __len__(self) -> int:
        """The number of recordings."""

    def recordings(self, seed: int) -> Iterator[Recording]:
        """Yield one at a time, so that a data set need not fit in memory."""
