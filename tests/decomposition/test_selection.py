import numpy as np

from bearingdx.decomposition.selection import choose_modes, sum_impulsive_modes


def test_picks_the_two_modes_that_the_papers_table_2_keeps():
    kurtoses = np.array([4.2514, 3.5846, 2.4561, 2.7615, 2.6513])
    correlations = np.array([0.7536, 0.4531, 0.2847, 0.2354, 0.2411])
    assert choose_modes(kurtoses, correlations, least_kurtosis=3).tolist() == [
        True,
        True,
        False,
        False,
        False,
    ]


def test_each_row_falls_back_on_its_most_correlated_mode():
    kurtoses = np.array([[9.0, 2, 2], [9, 2, 2]])
    correlations = np.array([[0.1, 0.5, 0.8], [0.6, 0.1, 0.7]])
    assert choose_modes(kurtoses, correlations, least_kurtosis=3).tolist() == [[0, 0, 1], [1, 0, 0]]


def test_sums_impulses_and_drops_a_stronger_tone():
    first, second, faint = np.zeros((3, 400))
    first[50], second[250], faint[330] = 12, 13, 0.1
    modes = np.array([np.sin(np.arange(400)), first, second, faint])
    np.testing.assert_array_equal(
        sum_impulsive_modes(modes.sum(axis=0), modes, least_kurtosis=3), first + second
    )
