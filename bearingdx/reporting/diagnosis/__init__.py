"""The report of ``diagnose --report``."""
