"""Switches that stop Prefect, DVC and Great Expectations from phoning home."""

import os


def disable_telemetry() -> None:
    """Call before importing any of them: they read these variables on import."""
    os.environ.update(
        DO_NOT_TRACK="1",
        DVC_NO_ANALYTICS="1",
        GX_ANALYTICS_ENABLED="false",
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
        PREFECT_SERVER_ANALYTICS_ENABLED="false",
    )
