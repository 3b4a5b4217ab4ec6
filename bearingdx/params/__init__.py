"""The schema of ``params.yaml``: validated once, on reading, and passed down as objects."""
