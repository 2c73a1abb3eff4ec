from dataclasses import replace

import parselmouth
import pytest
from parselmouth.praat import call

from tests.scoring.made_readings import reading
from tests.study.made_takes import RETRY
from tutor.scoring.assessment import ReadingEvent
from tutor.scoring.report.textgrid import write_textgrid


@pytest.fixture
def in_praat(tmp_path):
    """The labelled intervals of each tier, as Praat reads them."""

    def write_and_read(assessment, duration_s):
        write_textgrid(assessment, duration_s, tmp_path / "take.TextGrid")
        grid, tiers = parselmouth.read(str(tmp_path / "take.TextGrid")), {}
        assert call(grid, "Get end time") == pytest.approx(duration_s)
        for tier in range(1, call(grid, "Get number of tiers") + 1):
            tiers[call(grid, "Get tier name", tier)] = [
                (
                    label,
                    *(round(call(grid, f"Get {e} time of interval", tier, i), 3) for e in ("start", "end")),
                )
                for i in range(1, call(grid, "Get number of intervals", tier) + 1)
                if (label := call(grid, "Get label of interval", tier, i))
            ]
        return tiers

    return write_and_read


def test_praat_reads_every_tier(in_praat):
    assessment, _ = reading("pa4 ai4", heard={(0, "initial"): "b", (1, "tone"): 2}, pauses_s={0: 0.5})
    first, second = assessment.syllables
    first = replace(first, initial=replace(first.initial, vot_ms=-60.0, burst_s=0.57, voicing_s=0.51))
    assert in_praat(replace(assessment, syllables=(first, second)), 1.5) == {
        "syllables": [("pa4", 0.5, 0.75), ("ai4", 0.75, 1.0)],
        "phones": [("p → b ✗", 0.5, 0.58), ("a", 0.58, 0.75), ("ai", 0.75, 1.0)],
        "tones": [("4", 0.58, 0.75), ("4 → 2 ✗", 0.83, 1.0)],
        "vot": [("-60 ms", 0.51, 0.57)],
        "events": [],
    }


def test_events_that_overlap_or_have_no_length_all_appear(in_praat):
    events = [
        ReadingEvent("skipped", 1, 1, 0.25, 0.8),
        ReadingEvent("added", 2, 1, 0.3, 0.7),
        ReadingEvent("stopped", 3, 1, 1.05, 1.05),
    ]
    assessment, _ = reading("我爱北京", unsaid=(1, 3), pauses_s={2: 0.55}, events=events)
    tiers = in_praat(assessment, 1.0)
    assert tiers["syllables"] == [("wo3", 0.0, 0.25), ("bei3", 0.8, 1.0)]
    assert tiers["events"] == [("skipped 1", 0.25, 0.251), ("added 1", 0.3, 0.7), ("stopped", 0.999, 1.0)]


def test_a_retry_gives_its_reason(in_praat):
    assert in_praat(RETRY, 2.0)["events"] == [("retry: no_speech", 0.0, 2.0)]
