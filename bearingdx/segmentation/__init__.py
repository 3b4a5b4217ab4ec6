"""From recordings to windows: one rate and band for all, split first, then cut."""

SUBSETS = ("train", "validation", "test")
