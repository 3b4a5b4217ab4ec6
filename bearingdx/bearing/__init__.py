"""A bearing: its geometry, its designation, its defect orders, and the words for its faults."""
