"""Fetch a public data set's files into the user's cache, checked against their checksums."""

import logging
from pathlib import Path

import pooch

from bearingdx.errors import InputError
from bearingdx.progress import progress


def download(dataset: str, url: str, checksums: dict[str, str]) -> dict[str, Path]:
    """Return each file's path, fetching those that are absent or damaged."""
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
