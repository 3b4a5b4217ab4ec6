"""Seeds that depend on what an item is, never on which worker or chunk it falls to."""

import hashlib
import json


def derive_seed(seed: int, *identity: str | int) -> int:
    """Combine the run's seed with an item's identity into a 32-bit seed.

    >>> derive_seed(0, "noise", "105.mat", 2048) == derive_seed(0, "noise", "105.mat", 4096)
    False
    """
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *identity]).encode()).digest()[:4])
