"""Train every model from a corpus folder into models. A run that was stopped goes on where it was."""

import argparse
import shutil
from dataclasses import fields, replace
from pathlib import Path

from training.data.hmm import align_corpus
from training.data.utterances import load_utterances
from training.models.classifier import train_classifier
from training.models.export import export, export_classifier
from training.models.network import Recipe, train_network
from training.models.norms import write_norms
from training.models.tone_gmms import fit_tone_gmms
from training.models.verdict.__main__ import calibrate
from tutor.errors import TutorError
from tutor.resources import MODELS
from tutor.scoring.evidence import classifier, network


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
    recipe = Recipe(**options)
    if recipe.start_from:  # It may be the very folder that is about to be written.
        if not (work / "start").exists():
            shutil.copytree(recipe.start_from, work / "start")
        recipe = replace(recipe, start_from=work / "start")
    trained = train_network(corpus, work, recipe), train_classifier(corpus, work, recipe)
    export(trained[0], MODELS / network.FILE)
    export_classifier(trained[1], MODELS / classifier.FILE)
    fit_tone_gmms(corpus, work, MODELS)
    write_norms(load_utterances(corpus, work, "train"), MODELS)
    calibrate(corpus, work)


if __name__ == "__main__":
    try:
        main()
    except (TutorError, OSError) as error:
        raise SystemExit(f"training: {error}") from error
