"""What a stage's outputs were made from, and how new outputs replace the old ones."""
