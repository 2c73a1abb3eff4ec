"""Held against SciPy, which they stand in for."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import special

from tutor.scoring.probability import binomial, expit, log_softmax


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_odds_and_posteriors_are_scipys_at_any_size(kind):
    scores = np.array([[-2000, -30, 0, 0.5, 2000], [-np.inf, -1, 0, 1, 20]], kind)
    for own, theirs in (
        (expit(scores), special.expit(scores)),
        (log_softmax(scores), special.log_softmax(scores, -1)),
    ):
        np.testing.assert_allclose(own, theirs, rtol=1e-6, strict=True)


@pytest.mark.parametrize(("tries", "rate"), [(0, 0.5), (1, 0.01), (12, 0), (12, 1), (3000, 0.13)])
def test_binomial_chances_are_scipys(tries, rate):
    theirs = special.bdtr(np.arange(tries + 1), tries, rate)
    np.testing.assert_allclose(binomial(tries, rate).cumsum(), theirs, atol=1e-9)


def test_scoring_does_not_wait_for_scipy_to_load():
    code = "import sys, tutor.scoring.analysis as a; a.warm_up(); sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
