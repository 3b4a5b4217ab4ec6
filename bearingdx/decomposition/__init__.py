"""Variational mode decomposition, and the search for its settings."""
