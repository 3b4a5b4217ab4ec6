import numpy as np

from bearingdx.optimisers.problem import Problem, spend


def test_batches_are_cut_at_each_population_and_their_values_come_back_whole():
    calls, answers = [], []

    def batches():
        for size in (3, 0, 6, 9):
            answers.append((yield np.arange(size, dtype=float)[:, None]).tolist())

    problem = Problem(lambda rows: calls.append(len(rows)) or -rows[:, 0], [(0, 9)], False)
    assert [problem.evaluations for _ in spend(batches(), problem, 4, 3)] == [4, 8, 12]
    assert calls == [3, 1, 4, 1, 3]
    assert answers == [[0, -1, -2], [], [0, -1, -2, -3, -4, -5]]
