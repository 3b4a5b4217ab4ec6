"""Defect orders from a bearing's dimensions."""

import math
import re
from dataclasses import astuple, dataclass
from numbers import Real
from typing import Self

from bearingdx.errors import InputError

COMPONENTS = ("inner", "outer", "ball", "cage")
"""The inner race (BPFI), outer race (BPFO), rolling element (2 x BSF) and cage (FTF)."""
_DEMAND = (
    "a geometry must be the number of elements, their diameter, the pitch diameter and the contact "
    "angle, such as 9, 7.94, 39.04, 0"
)


@dataclass(frozen=True)
class Geometry:
    """A bearing with a turning inner race. The two diameters share any unit."""

    elements: int
    element_diameter: float
    pitch_diameter: float
    contact_angle: float = 0.0
    """In degrees."""

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise InputError(f"{_DEMAND}; got {self}, but {problem}")

    def _problem(self) -> str | None:
        count, element, pitch, angle = values = astuple(self)
        if not all(isinstance(each, Real) and math.isfinite(each) for each in values):
            return "all must be finite numbers"
        if not count == int(count) >= 3:
            return "elements must be a whole number from 3"
        if not 0 < element <= 1.02 * pitch * math.sin(math.pi / count):
            return "element_diameter must be above 0, and fit that often round the pitch circle"
        return None if 0 <= angle <= 90 else "contact_angle must be from 0 to 90 degrees"

    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        """Read ``N,d,D,ANGLE``; the angle may be left out. Semicolons allow decimal commas.

        >>> Geometry.parse("9; 7,94; 39,04", "") == Geometry.parse("9, 7.94, 39.04, 0", "")
        True
        """
        fields = re.split(r"[;/]" if re.search("[;/]", text) else r"[,\s]+", text.strip())
        try:
            count, *sizes = (float(each.replace(",", ".")) for each in fields)
            return cls(int(count) if count.is_integer() else 0, *sizes)
        except TypeError, ValueError:
            raise InputError(f"{where}: {_DEMAND}; got {text!r}") from None

    def orders(self, *, slip: float = 0.0) -> dict[str, float]:
        """Impacts per shaft turn for a defect on each component; a ball strikes twice per spin.

        ``slip`` is the fraction by which the cage and the elements lag behind pure rolling.

        >>> round(Geometry(9, 0.3126, 1.537).orders()["outer"], 3)
        3.585
        """
        size = self.element_diameter / self.pitch_diameter
        projected = size * math.cos(math.radians(self.contact_angle))
        cage = (1 - slip) * (1 - projected) / 2
        return {
            "inner": self.elements * (1 - cage),
            "outer": self.elements * cage,
            "ball": (1 - slip) * (1 - projected**2) / size,
            "cage": cage,
        }
