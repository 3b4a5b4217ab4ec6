"""A folder with ``params.yaml``: making one, running its stages, and recording them with DVC."""
