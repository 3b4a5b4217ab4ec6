"""Progress bars, on standard error and only when that is a terminal."""

import sys
from collections.abc import Iterable
from threading import RLock

from tqdm import tqdm

# Its own lock is shared between processes, and so would start a process to track it.
tqdm.set_lock(RLock())


def progress[T](items: Iterable[T], total: int, description: str) -> Iterable[T]:
    return tqdm(items, total=total, desc=description, leave=False, disable=None, dynamic_ncols=True)


def announce(line: str) -> None:
    """Write a line to standard error, above any bar."""
    tqdm.write(line, file=sys.stderr)
