"""The statistics and the classifier that only our own method, ``modal``, uses."""
