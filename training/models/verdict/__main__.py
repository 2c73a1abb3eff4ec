"""Fit the verdict again, and then the readers' norms that rest on it. The other models stay as they are."""

import argparse
from pathlib import Path

from training.models.checksums import write_checksums
from training.models.proficiency_norms import measure_proficiency_norms
from training.models.verdict import fit_verdict
from tutor.resources import MODELS


def calibrate(corpus: Path, work: Path) -> None:
    """Each step runs the models that the step before wrote."""
    write_checksums()
    print(fit_verdict(corpus, work, MODELS))
    write_checksums()
    measure_proficiency_norms(corpus, MODELS)
    write_checksums()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.models.verdict", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="caches")
    calibrate(**vars(parser.parse_args()))
