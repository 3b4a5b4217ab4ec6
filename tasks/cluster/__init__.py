"""Where work runs: a local Dask cluster, or the user's own."""
