"""Checks on recordings and windows: measured by NumPy, judged by Great Expectations."""

import os

os.environ["GX_ANALYTICS_ENABLED"] = "false"  # Great Expectations reads it when it is imported.
