"""``python -m bearingdx``."""

from bearingdx.cli import main

main()
