"""A trained method: how it is stored, how it labels a recording, and how it is scored."""
