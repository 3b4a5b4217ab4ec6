"""Sources of labelled recordings. Each is registered in :mod:`bearingdx.datasets.options`."""
