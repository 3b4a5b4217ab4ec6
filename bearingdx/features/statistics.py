"""What a set of statistics is given, and the base of those that measure the kept modes.

A set of statistics has ``names``, and a method ``reduce`` that takes a :class:`Decomposed` and
returns ``(count, signals, ...)`` values by name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bearingdx.signal import Array

if TYPE_CHECKING:
    from bearingdx.decomposition.vmd import Decomposition


class Decomposed(NamedTuple):
    """``(count, n)`` windows under one setting."""

    windows: Array
    rates: Array
    """As in :mod:`bearingdx.signal.rates`."""
    decomposition: Decomposition | None
    """None if the method does not decompose."""
    select: Callable[[], Array]
    """Returns the ``(count, signals, n)`` that the method's mode selection keeps."""


class KeptModeStatistics(ABC):
    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.measure(np.ones(1)))

    def reduce(self, decomposed: Decomposed) -> dict[str, Array]:
        return self.measure(decomposed.select())

    @abstractmethod
    def measure(self, x: Array) -> dict[str, Array]:
        """Reduce signals, ``(..., n)``, to an array per name."""


class Waveform(KeptModeStatistics):
    """No statistics at all, for the baselines whose networks read the samples."""

    def measure(self, x: Array) -> dict[str, Array]:
        """``(..., n)`` to ``(..., 1, n)``: one row of n values."""
        return {"samples": x[..., None, :]}
