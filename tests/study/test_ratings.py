import json
import shutil

import numpy as np
import pytest
from scipy import stats

from tests.scoring.made_readings import reading
from training.data.corpus import clips
from tutor.cli import main
from tutor.errors import TutorError
from tutor.scoring.report.proficiency import current_weights, paper_weights, tokens
from tutor.study import ratings


def rated_by_their_tones(count):
    """Readers whose rating follows their third tones alone, and whose zh goes wrong at random."""
    rng, readers = np.random.default_rng(0), []
    for _ in range(count):
        tones, sounds = rng.integers(0, 9, 2)
        heard = {(2 * i + 1, "tone"): 1 for i in range(tones)} | {
            (2 * i, "initial"): "z" for i in range(sounds)
        }
        assessment, _ = reading("zhong1 wu3, " * 8, heard=heard, boundary_gop=-rng.random())
        readers.append(ratings.Reader())
        rated = ratings.Rated(None, "", 10 - tones + rng.normal(0, 0.5), "")
        readers[-1].add(rated, ratings.Measured(list(tokens(assessment)), []))
    return readers


def test_the_correlations_are_pearsons():
    readers = rated_by_their_tones(40)
    found = ratings.correlations(readers)
    assert "ong" not in found  # It never varies.
    for unit in ("tone 3", "zh"):
        r, p = stats.pearsonr(
            [np.mean(each.gops[unit]) for each in readers], [each.rating for each in readers]
        )
        assert (found[unit].r, found[unit].significant) == (pytest.approx(r), p < 0.05)
    assert found["tone 3"].r > 0.9


def test_the_fit_finds_what_the_raters_listened_to():
    readers = rated_by_their_tones(150)
    weights, paper = ratings.fit_weights(readers), paper_weights()
    assert weights.areas["tones"] > 0.7
    assert weights.of("tone 3") > paper.of("tone 3")
    assert weights.of("zh") < paper.of("zh")
    assert ratings.held_out_agreement(readers).r > ratings.agreement(readers, paper).r + 0.2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_spreadsheet_is_read_as_it_was_saved(tmp_path, encoding):
    table = "Class 2;;\nRating;Path;Say\n3,5;a.wav;你好\n;;\nabsent;b.wav;再见\nnan;c.wav;谢谢\n"
    (tmp_path / "ratings.csv").write_text(table, encoding=encoding)
    rated, left_out = ratings.read_ratings(tmp_path, "rating")
    assert rated == [ratings.Rated(tmp_path / "a.wav", "你好", 3.5, "a.wav")]
    assert left_out == ["Row 5 has no number under rating.", "Row 6 has no number under rating."]


@pytest.mark.parametrize(
    ("table", "cause"), [(None, "no table"), ("", "columns"), ("path,say\na,好", "columns")]
)
def test_a_folder_without_ratings_is_refused(tmp_path, table, cause):
    if table is not None:
        (tmp_path / "ratings.csv").write_text(table, encoding="utf-8")
    with pytest.raises(TutorError, match=cause):
        ratings.read_ratings(tmp_path, "rating")


def test_too_few_readers_are_refused(tmp_path, capsys):
    (tmp_path / "ratings.csv").write_text("path,say,rating\ngone.wav,你好,3\n", encoding="utf-8")
    assert main(["rate", str(tmp_path), "--save"]) == 1
    assert "at least 5" in capsys.readouterr().err
    assert current_weights() == paper_weights()


def test_the_command_prints_both_tables_and_saves_weights_that_reports_use(shared, tmp_path, home, capsys):
    rows = ["path\tsay\trating", "gone.opus\t你好\t3"]
    for clip in [clip for clip in clips(shared / "corpus", "dev", "learners") if "ompal" in clip.key][:12]:
        name = shutil.copy(shared / "corpus" / clip.key, tmp_path)
        rows.append(f"{name}\t{clip.row['pinyin']}\t{clip.row['accuracy']}")
    (tmp_path / "ratings.tsv").write_text("\n".join(rows), encoding="utf-8")
    assert main(["rate", str(tmp_path), "--save"]) == 1  # For the missing file; the rest still count.
    printed = capsys.readouterr()
    assert "gone.opus" in printed.err
    lines = {line.split()[0]: line.split()[1:] for line in printed.out.splitlines() if line}
    assert lines["within-syllable"][1] == lines["cross-syllable"][1] == "12"
    assert len(lines["monotone"]) == len(lines["ditone"]) == 5
    saved = json.loads((home / "proficiency_weights.json").read_text())
    assert current_weights().areas == saved["areas"] != paper_weights().areas
