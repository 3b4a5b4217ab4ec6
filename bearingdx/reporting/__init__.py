"""The results in words, numbers and figures."""
