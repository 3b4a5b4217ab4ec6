"""scikit-learn estimators. Each is registered in :mod:`bearingdx.classifiers.options`."""
