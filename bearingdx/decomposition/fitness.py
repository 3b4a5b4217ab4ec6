"""What the search for a setting minimises."""

from bearingdx.indicators import Array, envelope_entropy


def least_envelope_entropy(modes: Array) -> Array:
    """The envelope entropy of the most impulsive mode: ``(..., n_modes, n)`` to ``(...)``."""
    return envelope_entropy(modes).min(axis=-1)
