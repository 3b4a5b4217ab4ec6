"""Prefect's server, and flows on a schedule."""
