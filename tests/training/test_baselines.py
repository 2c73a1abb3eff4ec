import pytest

pytest.importorskip("sklearn")

from training.baselines.goodness import equal_error_rate


def test_the_equal_error_rate_runs_from_separate_to_alike():
    assert equal_error_rate([0, -1], [-2, -3]) == 0
    assert equal_error_rate([0, -1, -2, -5], [-3, -4, -6, -0.5]) == 0.25
    assert equal_error_rate([0, -1], [0, -1]) == 0.5
