"""Prefect flows over the stages."""

from bearingdx.telemetry import disable_telemetry

disable_telemetry()
