"""A recording, and what can be measured on one without knowing the bearing's faults."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
