import pytest

from bearingdx import InputError
from bearingdx.bearing.geometry import Geometry


def test_a_6205_has_its_published_orders():
    published = {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135, "cage": 0.39828}
    assert Geometry(9, 0.3126, 1.537).orders() == pytest.approx(published, rel=1e-4)


def test_the_contact_angle_counts():
    outer_hz = Geometry(16, 0.331, 2.815, 15.17).orders()["outer"] * 2000 / 60
    assert outer_hz == pytest.approx(236.4, abs=0.05)


@pytest.mark.parametrize(
    "sizes",
    [
        (9, 0, 39),
        (9, 7.9, 0),
        (9, 39, 7.9),
        (0, 7.9, 39),
        (9.5, 7.9, 39),
        (9, float("nan"), 39),
        (9, 7.9, float("inf")),
        (9, "7.9", 39),
        (9, 7.9, 39, 120),
    ],
)
def test_an_impossible_geometry_is_refused_at_construction(sizes):
    with pytest.raises(InputError, match=r"a geometry must be .*got Geometry\(elements="):
        Geometry(*sizes)


def test_the_size_that_is_wrong_is_named():
    with pytest.raises(InputError, match="element_diameter must be above 0"):
        Geometry(9, 0, 39)
