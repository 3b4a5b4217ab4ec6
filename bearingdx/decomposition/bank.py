"""Settings, and the bank that holds them."""

from collections.abc import Iterable
from typing import NamedTuple


class Setting(NamedTuple):
    """The two parameters of VMD that are searched."""

    n_modes: int
    alpha: int

    def __str__(self) -> str:
        return f"k{self.n_modes}_a{self.alpha}"


Bank = tuple[Setting, ...]


def make_bank(pairs: Iterable[Iterable[int]]) -> Bank:
    """Sort the ``(n_modes, alpha)`` pairs and drop repeats; which class found each is forgotten."""
    return tuple(sorted({Setting(*map(int, pair)) for pair in pairs}))
