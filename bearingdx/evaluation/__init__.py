"""Noise for test windows, and scores with honest intervals."""
