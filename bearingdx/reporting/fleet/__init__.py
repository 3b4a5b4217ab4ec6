"""The report of ``monitor``."""
