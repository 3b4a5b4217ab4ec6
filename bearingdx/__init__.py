"""Rolling-bearing fault diagnosis from vibration.

The public names, which ``__init__.pyi`` lists, load on first use, so that the command line starts
at once.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
