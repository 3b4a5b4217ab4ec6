"""The equations of DBO and CSADBO, against values worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from bearingdx import minimize
from bearingdx.optimisers import csadbo, dbo
from bearingdx.optimisers.problem import Problem

BEETLE, EARLIER = np.array([[2.0, -4.0]]), np.array([[1.0, -7.0]])
BOX = Problem(lambda rows: (rows**2).sum(axis=1), [(-10, 10)] * 2, False)


def test_rolling():
    # 2 - 0.1 * 1 + 0.3 * 8 and -4 + 0.1 * 7 + 0.3 * 10.
    assert_allclose(dbo.roll(BEETLE, EARLIER, np.array([10.0, 6.0]), -1), [[4.3, -0.3]])


def test_dancing():
    assert_allclose(dbo.dance(BEETLE, EARLIER, 3 * np.pi / 4), [[1, -7]])


def test_an_area_is_ordered_around_a_negative_centre_and_ends_at_the_bounds():
    assert_allclose(dbo.area(np.array([8.0, -4.0]), 0.5, BOX), [[4, -6], [10, -2]])


def test_breeding_stays_in_the_nest():
    nest = np.array([1.0, -3.0]), np.array([5.0, -1.0])
    # 3 + 0.5 * 1 + 0.25 * -3, and -2 + 0.5 * -1 + 0.25 * -3 = -3.25, which is outside.
    assert_allclose(dbo.breed(BEETLE, np.array([3.0, -2.0]), nest, [0.5, 0.25]), [[2.75, -3]])


def test_foraging():
    pasture = np.array([1.0, -3.0]), np.array([5.0, -1.0])
    # 2 - 2 * 1 + 0.5 * -3 and -4 - 2 * -1 + 0.1 * -3.
    assert_allclose(dbo.forage(BEETLE, pasture, -2, np.array([0.5, 0.1])), [[-1.5, -2.3]])


def test_stealing():
    # 1 + 0.5 * 2 * (1 + 1) and 0 + 0.5 * -1 * (2 + 4).
    stolen = dbo.steal(BEETLE, np.array([3.0, -2.0]), np.array([1.0, 0.0]), np.array([2.0, -1.0]))
    assert_allclose(stolen, [[3, -3]])


@pytest.mark.parametrize(
    ("population", "sizes"), [(30, [6, 6, 7, 11]), (10, [2, 2, 2, 4]), (2, [1, 0, 0, 1])]
)
def test_the_castes(population, sizes):
    colony = dbo.Colony(BOX, np.zeros((population, 2)), None)
    castes = (colony.rollers, colony.brood, colony.foragers, colony.thieves)
    assert [len(colony.bests[caste]) for caste in castes] == sizes


def test_the_cubic_map():
    # 2.595 * 0.3 * 0.91, then 2.595 * 0.708435 * (1 - 0.50188).
    assert_allclose(csadbo.cubic_map(0.3, 2), [0.708435, 0.915738], atol=1e-6)


def test_team_communication():
    # ln(e^2) * (5 - 2) + 0.1 * 0.5 * (4 - 2) + 0.15 * 0.2 * (12 - 2) = 6.4.
    assert csadbo.communicate(2.0, 5.0, 4.0, 12.0, [np.exp(-2), 0.5, 0.2]) == pytest.approx(8.4)


@pytest.mark.parametrize(("iteration", "law"), [(1, stats.cauchy), (1000, stats.norm)])
def test_mutation_scales_the_best_by_cauchy_steps_first_and_normal_ones_last(iteration, law):
    steps = csadbo.mutate(np.full(5000, 3.0), iteration, np.random.default_rng(0)) / 3 - 1
    assert stats.kstest(steps, law.cdf).statistic < 0.025


def test_csadbo_starts_on_the_cubic_map():
    seen = []
    minimize(lambda x: seen.extend(x) or 0, [(0, 1)] * 3, method="csadbo", iterations=1)
    assert_allclose(seen[1:], csadbo.cubic_map(seen[0], 59), atol=1e-9)
