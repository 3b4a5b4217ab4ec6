import pytest

from bearingdx.bearing.geometry import Geometry


def test_a_6205_has_its_published_orders():
    published = {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135, "cage": 0.39828}
    assert Geometry(9, 0.3126, 1.537).orders() == pytest.approx(published, rel=1e-4)


def test_the_contact_angle_counts():
    outer_hz = Geometry(16, 0.331, 2.815, 15.17).orders()["outer"] * 2000 / 60
    assert outer_hz == pytest.approx(236.4, abs=0.05)
