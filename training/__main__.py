"""Train every model from a corpus folder into models. A run that was stopped goes on where it was."""

import argparse
from dataclasses import fields
from pathlib import Path

from training.data.hmm import align_corpus
from training.data.utterances import load_utterances
from training.models.checksums import write_checksums
from training.models.export import export, export_onsets
from training.models.network import Recipe, train_network
from training.models.norms import write_norms
from training.models.onsets import train_onsets
from training.models.proficiency_norms import measure_proficiency_norms
from training.models.tone_gmms import fit_tone_gmms
from tutor.errors import TutorError
from tutor.resources import MODELS
from tutor.scoring.evidence import network, onsets


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="caches and checkpoints")
    for field in fields(Recipe):
        kind = Path if field.default is None else type(field.default)
        parser.add_argument(
            "--" + field.name.replace("_", "-"), type=kind, default=field.default, help="%(default)s"
        )
    options = vars(parser.parse_args())
    corpus, work = options.pop("corpus"), options.pop("work")
    work.mkdir(parents=True, exist_ok=True)
    align_corpus(corpus, work)
    trained = train_network(corpus, work, Recipe(**options))
    fit_tone_gmms(corpus, work, MODELS)
    export(trained, MODELS / network.FILE)
    export_onsets(train_onsets(corpus, work, options["seed"]), MODELS / onsets.FILE)
    write_norms(load_utterances(corpus, work, "train"), MODELS)
    write_checksums()
    measure_proficiency_norms(corpus, MODELS)  # It runs the other models.
    write_checksums()


if __name__ == "__main__":
    try:
        main()
    except (TutorError, OSError) as error:
        raise SystemExit(f"training: {error}") from error
