"""The classes of machines in ISO 10816-3, and the zones of their velocity."""

from bisect import bisect

from bearingdx.errors import check_choice

ZONES = {
    "medium-rigid": (1.4, 2.8, 4.5),
    "medium-flexible": (2.3, 4.5, 7.1),
    "large-rigid": (2.3, 4.5, 7.1),
    "large-flexible": (3.5, 7.1, 11.0),
}
"""The boundaries A/B, B/C and C/D of ISO 10816-3 in mm/s, by the machine's size and mounting."""


def machine_class(machine: str | None, where: str = "machine") -> str | None:
    """One of ``ZONES``, however it was typed.

    >>> machine_class("Medium rigid")
    'medium-rigid'
    """
    plain = "-".join(str(machine).lower().replace("_", " ").replace("-", " ").split())
    return None if machine is None else check_choice(where, plain, ZONES)


def zone_of(velocity: float | None, machine: str | None) -> str | None:
    """From A, as new, to D, which does damage.

    >>> zone_of(3, "medium-rigid"), zone_of(3, "large-flexible"), zone_of(3, None)
    ('C', 'A', None)
    """
    return "ABCD"[bisect(ZONES[machine], velocity)] if machine and velocity is not None else None
