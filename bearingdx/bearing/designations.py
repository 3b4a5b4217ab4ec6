"""The bearings that are known by their designation."""

import re

from bearingdx.bearing.geometry import Geometry
from bearingdx.errors import InputError

# Bearings of one designation differ inside by maker; docs/diagnosis.md says whose these are.
CATALOGUE = {
    "6203": Geometry(8, 0.2656, 1.122),
    "6205": Geometry(9, 0.3126, 1.537),
    "UER204": Geometry(8, 7.92, 34.55),
    "ZA-2115": Geometry(16, 0.331, 2.815, 15.17),
}
_MAKERS = "skf|fag|nsk|ntn|koyo|timken|ldk|rexnord"
# Seals, shields and clearance leave the rolling elements as they are.
_SUFFIXES = r"(2?(RS[HLR1]?|Z|ZR)|ZZ|DDU|LL[UB]|JEM|C[2-5N])*"


def look_up(designation: str, where: str) -> Geometry:
    plain = re.sub(rf"(?i){_MAKERS}|[\W_]", "", designation.strip().removesuffix(".0")).upper()
    for name, geometry in CATALOGUE.items():
        if re.fullmatch(name.replace("-", "") + _SUFFIXES, plain):
            return geometry
    raise InputError(
        f"{where}: {designation!r} is not in the catalogue ({', '.join(CATALOGUE)}); give the "
        "bearing's geometry or its defect orders, which its maker publishes"
    )
