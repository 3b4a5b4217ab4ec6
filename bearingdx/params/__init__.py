"""Typed parameters: validated once, when `params.yaml` is read, and passed down as objects."""
