import pytest

from bearingdx import Geometry, InputError
from bearingdx.bearing.orders import defect_orders

# As the Case Western Reserve University Bearing Data Center prints them.
PUBLISHED = {
    "6205": {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135, "cage": 0.39828},
    "6203": {"inner": 4.9469, "outer": 3.0530, "ball": 3.9874, "cage": 0.3817},
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_catalogue_gives_the_published_orders(name):
    assert defect_orders(name) == pytest.approx(PUBLISHED[name], abs=3e-4)


@pytest.mark.parametrize(
    "spelling",
    [
        6205,
        "6205.0",
        " skf 6205-2RS JEM ",
        "6205ZZ/C3",
        Geometry(9, 7.94, 39.04),
        "9; 7,94; 39,04; 0",
        "Inner=5.415, OUTER=3.585, ball=4.713, cage=.398",
        "BPFI: 5,415; BPFO: 3,585; roller: 4,713; FTF: 0,398",
        PUBLISHED["6205"],
    ],
)
def test_every_way_to_name_a_bearing_agrees(spelling):
    assert defect_orders(spelling) == pytest.approx(PUBLISHED["6205"], abs=1e-3)


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("62052", "not in the catalogue"),
        ("6205-2", "geometry must be|not in the catalogue"),
        ("NU6205", "not in the catalogue"),
        ("9,39.04,7.94", "geometry must be"),
        ("iner=5.4", "did you mean inner"),
        ("inner=5.4,inner=5.5", "twice"),
        ("inner=3.58,outer=5.42", "swapped"),
        ("cage=11.9", "not in Hz"),
        ("bsf=2.36", "twice the spin"),
        ("inner=5.4,outer", "must be written as"),
        ({}, "at least one"),
    ],
)
def test_a_mistake_is_named(spelling, words):
    with pytest.raises(InputError, match=words):
        defect_orders(spelling)
