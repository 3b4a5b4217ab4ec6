"""Prefect flows over the stages."""

import os

# Prefect reads these when it is imported. They stop it from phoning home.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)
