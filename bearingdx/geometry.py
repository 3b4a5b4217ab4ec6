"""Defect orders from a bearing's dimensions."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Geometry:
    """A bearing with a turning inner race. The two diameters share any unit."""

    elements: int
    element_diameter: float
    pitch_diameter: float
    contact_angle: float = 0.0
    """In degrees."""

    def orders(self, *, slip: float = 0.0) -> dict[str, float]:
        """Impacts per shaft turn for a defect on each part; a ball strikes twice per spin.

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
