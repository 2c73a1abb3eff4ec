"""The `rate` command: Yuan and Liberman's two tables, and the report's weights, from rated recordings."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutor.errors import TutorError
from tutor.saving import replacing

if TYPE_CHECKING:
    from tutor.study.ratings import Correlation, Reader

_BOUNDARIES = {"within": "within-syllable", "across": "cross-syllable"}
_TONE_MODELS = {"monotone": "monotone", "ditone": "ditone", "tone": "with the network"}


def add_commands(commands: Any) -> None:
    rate = commands.add_parser(
        "rate",
        help="compare the scores with people's ratings, and fit the report's weights",
        description="FOLDER holds recordings and ratings.csv (or .tsv, .xlsx), with the columns path, say "
        "and rating, and optionally speaker. A higher rating is a better reading.",
    )
    rate.add_argument("folder", type=Path, metavar="FOLDER", help="or the table itself")
    rate.add_argument("--column", default="rating", metavar="NAME", help="the column that holds the ratings")
    rate.add_argument("--per-recording", action="store_true", help="do not average over each speaker")
    rate.add_argument("--save", action="store_true", help="use the fitted weights in reports from now on")
    rate.set_defaults(run=_rate)


def _rate(options: argparse.Namespace) -> int:
    import msgspec

    from tutor.scoring.report.proficiency import paper_weights, weights_path
    from tutor.study import ratings

    readers, failures = _readers(options)
    found, weights = ratings.correlations(readers), ratings.fit_weights(readers)
    print(f"Correlations between mean GOP and rating, over {len(readers)} readers. * marks p < 0.05.")
    print(*_phone_table(found), *_tone_table(found), sep="\n")
    total = sum(weights.areas.values())
    print("\nFitted weights:", ", ".join(f"{a} {weight / total:.2f}" for a, weight in weights.areas.items()))
    print("Combined score, the paper's weights:", _shown(ratings.agreement(readers, paper_weights())))
    print("Combined score, fitted to other readers:", _shown(ratings.held_out_agreement(readers)))
    if options.save:
        path = weights_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(msgspec.json.format(msgspec.json.encode(weights)))
        print(f"Saved as {path}. Delete that file to go back to the paper's weights.")
    return 1 if failures else 0


def _readers(options: argparse.Namespace) -> tuple[list["Reader"], list[str]]:
    """The readers who could be scored, and why any recording could not."""
    from tqdm import tqdm

    from tutor.scoring.batch import in_parallel
    from tutor.study.ratings import MIN_READERS, Reader, measure, read_ratings

    rows, unrated = read_ratings(options.folder, options.column)
    readers: dict[object, Reader] = defaultdict(Reader)
    failures = []
    results = tqdm(in_parallel(measure, rows), total=len(rows), unit="recording", disable=None, leave=False)
    for rated, measured in zip(rows, results, strict=True):
        if isinstance(measured, str):
            failures.append(measured)
        else:
            readers[rated.path if options.per_recording else rated.speaker].add(rated, measured)
    more = f" Nor have {len(unrated) - 1} more. They are left out." if len(unrated) > 1 else ""
    for message in [*(first + more for first in unrated[:1]), *failures]:
        print(message, file=sys.stderr)
    if len(readers) < MIN_READERS or len({reader.rating for reader in readers.values()}) < 2:
        raise TutorError(
            f"This needs at least {MIN_READERS} readers, not all rated alike; there are {len(readers)}."
        )
    return list(readers.values()), failures


def _shown(found: "Correlation | None") -> str:
    return f"{found.r:.3f}{'*' * found.significant}" if found else "-"


def _phone_table(found: Mapping[str, "Correlation"]) -> Iterator[str]:
    yield f"\n{'Phone or boundary':<20}{'r':<9}Readers"
    for unit, each in sorted(found.items(), key=lambda pair: -pair[1].r):
        if unit.split()[0] not in _TONE_MODELS:
            yield f"{_BOUNDARIES.get(unit, unit):<20}{_shown(each):<9}{each.readers}"


def _tone_table(found: Mapping[str, "Correlation"]) -> Iterator[str]:
    tones = (5, 1, 2, 3, 4)  # The paper calls the neutral tone 0.
    yield f"\n{'Tone model':<20}" + "".join(f"Tone{tone % 5:<5}" for tone in tones).rstrip()
    for model, name in _TONE_MODELS.items():
        yield f"{name:<20}" + "".join(f"{_shown(found.get(f'{model} {t}')):<9}" for t in tones).rstrip()
