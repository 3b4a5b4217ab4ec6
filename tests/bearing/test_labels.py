import pytest

from bearingdx.bearing.labels import interpret


@pytest.mark.parametrize(
    ("label", "verdict", "parts"),
    [
        ("Healthy", "healthy", []),
        ("normal_bearing_2", "healthy", []),
        ("no fault", "healthy", []),
        ("fault_free", "healthy", []),
        ("Normal_0HP", "healthy", []),
        ("no inner fault", "inconclusive", []),
        ("IR+OR", "fault", ["inner", "outer"]),
        ("OR007", "fault", ["outer"]),
        ("inner+outer+ball+cage", "fault", ["inner", "outer", "ball", "cage"]),
        ("ball bearing, inner race", "fault", ["inner"]),
        ("loose or bent", "fault", []),
        ("内圈", "fault", []),
        ("ir+or", "fault", ["inner", "outer"]),
        ("IR+B", "fault", ["inner", "ball"]),
        ("non-drive end inner, no load", "fault", ["inner"]),
        ("Sound", "healthy", []),
        ("idle_2", "inconclusive", []),
        ("not normal", "inconclusive", []),
        ("healthy, outer sensor", "inconclusive", []),
    ],
)
def test_beside_a_healthy_class(label, verdict, parts):
    assert interpret(label, [label, "healthy"]) == (verdict, parts)


def test_without_one_an_unknown_label_is_no_verdict():
    assert interpret("pump B", ["pump A", "pump B"]) == ("inconclusive", [])
