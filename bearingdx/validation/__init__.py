"""Checks on recordings and windows: measured by NumPy, judged by Great Expectations."""

from bearingdx.telemetry import disable_telemetry

disable_telemetry()
