"""From the modes of a window to a row of named numbers."""
