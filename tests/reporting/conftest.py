import pytest

from tests.reporting.awkward import make_crowded


@pytest.fixture(scope="session")
def crowded(shared):
    """A finished workspace with two methods and 30 classes, whose labels are awkward."""
    return shared("crowded", make_crowded)
