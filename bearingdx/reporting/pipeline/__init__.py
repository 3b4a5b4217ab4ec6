"""The report of a pipeline run."""
