import json
import os
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest
import soundfile
import soxr

from tutor.cli import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def ba4(said, tmp_path):
    soundfile.write(tmp_path / "ba4.wav", said("syllables/ndla/ba4"), 16000)
    return tmp_path / "ba4.wav"


def test_a_wrong_pronunciation_is_a_result_in_the_documented_form(run, ba4):
    status, out, err = run("analyze", ba4, "--say", "pà", "--json")
    line = json.loads(out)
    assert (status, err) == (0, "")
    assert {"path": str(ba4), "say": "pà", "status": "scored", "ok": False}.items() <= line.items()
    (syllable,) = line["syllables"]
    assert syllable["pinyin"] == "pa4"
    assert {"expected": "p", "heard": "b", "ok": False}.items() <= syllable["initial"].items()
    assert 0 < syllable["initial"]["vot_ms"] < 25
    assert {"expected": 4, "heard": 4, "ok": True}.items() <= syllable["tone"].items()
    assert syllable["feedback"] == [{"code": "unaspirated", "text": line["text"]}]
    assert "That was bà" in run("analyze", ba4, "--say", "怕")[1]


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "PCM_16"),
        ("a.wav", 96000, "FLOAT"),
        ("怕 1.flac", 44100, "PCM_24"),
        ("a.ogg", 22050, "VORBIS"),
        ("a.ogg", 48000, "OPUS"),
        ("a.mp3", 44100, None),
    ],
)
def test_every_format_gives_the_same_verdict(run, said, tmp_path, name, rate, subtype):
    voice = soxr.resample(said("syllables/ndla/pa4"), 16000, rate)
    soundfile.write(tmp_path / name, np.stack([0 * voice, voice], axis=1), rate, subtype)
    assert json.loads(run("analyze", tmp_path / name, "--say", "pa4", "--json")[1])["ok"] is True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_bad_row_is_reported_in_its_place_and_the_others_still_run(run, ba4, encoding):
    rows = ["Say\tPath", "爸\tba4.wav", "", "pa4\tgone.wav", "xyz\tba4.wav", "pa4", "pa4\tba4.wav"]
    ba4.with_name("list.tsv").write_bytes("\r\n".join(rows).encode(encoding))
    status, out, err = run("analyze", "--batch", ba4.with_name("list.tsv"), "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [(line["status"], line.get("ok")) for line in lines] == [
        ("scored", True),
        *[("error", None)] * 3,
        ("scored", False),
    ]
    assert "gone.wav cannot be opened" in lines[1]["reason"]
    assert len(err.splitlines()) == 3


def test_the_range_decides_whether_a_level_tone_is_high_alone_and_in_a_batch(run, said, tmp_path):
    soundfile.write(take := tmp_path / "ma1.wav", said("syllables/ndla/ma1"), 16000)

    def alone(*options):
        return json.loads(run("analyze", take, "--say", "ma1", "--json", *options)[1])

    f0_hz = alone()["syllables"][0]["tone"]["f0_hz"]
    below, above = round(0.8 * f0_hz), round(1.5 * f0_hz)
    singly = [alone(), alone("--mid-f0-hz", below), alone("--mid-f0-hz", above)]
    assert [(line["mid_f0_hz"], line["ok"]) for line in singly] == [
        (None, True),
        (below, True),
        (above, False),
    ]
    rows = "".join(f"{take}\tma1\t{hz}\n" for hz in ("", below, above))
    (tmp_path / "list.tsv").write_text("path\tsay\tmid_f0_hz\n" + rows)
    out = run("analyze", "--batch", tmp_path / "list.tsv", "--json")[1]
    assert [json.loads(line) for line in out.splitlines()] == singly


@pytest.mark.parametrize("value", ["low", "210 Hz", "0", "-200", "nan", "inf", "20000"])
def test_an_impossible_range_is_refused_and_spares_the_other_rows(run, tmp_path, value):
    soundfile.write(take := tmp_path / "take.wav", np.zeros(1600), 16000)
    status, out, err = run("analyze", take, "--say", "ma1", f"--mid-f0-hz={value}")
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert value in err
    rows = "".join(f"take.wav\tma1\t{hz}\n" for hz in ("210.5", value, "210,5", " "))
    (tmp_path / "list.tsv").write_text("Path\tSay\tMid_F0_Hz\n" + rows + "take.wav\tma1\n")
    status, out, _ = run("analyze", "--batch", tmp_path / "list.tsv", "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, lines.pop(1)["status"]) == (1, "error")
    assert [line["mid_f0_hz"] for line in lines] == [210.5, 210.5, None, None]


def test_a_batch_takes_its_ranges_from_the_list_alone(run, tmp_path):
    status, _, err = run("analyze", "--batch", tmp_path / "list.tsv", "--mid-f0-hz", 200)
    assert status == 1
    assert "--mid-f0-hz" in err


def test_a_long_batch_keeps_its_order_across_processes(ba4):
    prompts = ["ba4", "pa4", "ba1"] * 60
    ba4.with_name("list.tsv").write_text("path\tsay\n" + "".join(f"ba4.wav\t{say}\n" for say in prompts))
    command = [sys.executable, "-m", "tutor", "analyze", "--batch", ba4.with_name("list.tsv"), "--json"]
    lines = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    assert [(line["say"], line["ok"]) for line in lines] == [(say, say == "ba4") for say in prompts]


def test_plot_textgrid_and_vot(run, ba4):
    plot, grid = ba4.with_name("out.png"), ba4.with_name("out.TextGrid")
    command = [
        sys.executable,
        "-m",
        "tutor",
        "analyze",
        ba4,
        "--say",
        "pa4",
        "--plot",
        plot,
        "--textgrid",
        grid,
    ]
    subprocess.run(command, check=True, capture_output=True)
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "p → b" in grid.read_text(encoding="utf-8")
    line = json.loads(run("vot", ba4, "--json")[1])
    assert line["vot_ms"] == pytest.approx(1000 * (line["voicing_s"] - line["burst_s"]), abs=0.2)


@pytest.mark.parametrize(
    ("contents", "say", "cause"),
    [(b"", "pa4", "is damaged"), (b"RIFF\0\0", "pa4", "is damaged"), (None, "pa", "tone"), (None, "", "")],
)
def test_bad_input_gets_one_line_and_a_failing_status(run, tmp_path, contents, say, cause):
    path = tmp_path / "take.wav"
    soundfile.write(path, np.zeros(1600), 16000) if contents is None else path.write_bytes(contents)
    status, out, err = run("analyze", path, "--say", say)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_file_cut_short_anywhere_gets_an_answer(run, tmp_path, suffix):
    path = tmp_path / f"take.{suffix}"
    soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, 16000), 16000)
    whole = path.read_bytes()
    for length in np.geomspace(1, len(whole) - 1, 12).astype(int):
        path.write_bytes(whole[:length])
        assert json.loads(run("analyze", path, "--say", "pa4", "--json")[1])["status"] in ("error", "retry")


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit")
@pytest.mark.parametrize(("minutes", "channels"), [(120, 1), (9, 8)])
def test_a_small_file_that_unpacks_past_the_limit_is_refused_within_a_memory_cap(tmp_path, minutes, channels):
    with soundfile.SoundFile(tmp_path / "long.flac", "w", 48000 if channels > 1 else 8000, channels) as file:
        for _ in range(minutes):
            file.write(np.zeros((60 * file.samplerate, channels), np.int16))
    script = 'ulimit -d 300000; exec "$0" -m tutor analyze "$1" --say pa4'
    done = subprocess.run(
        ["sh", "-c", script, sys.executable, file.name], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "limit of 10 minutes" in done.stderr


def test_doctor_says_what_is_well_and_what_to_do(tmp_path):
    (tmp_path / "file").write_text("pcm.!default { type null }")
    environment = os.environ | {
        "MANDARIN_TUTOR_HOME": str(tmp_path / "file" / "home"),
        "ALSA_CONFIG_PATH": str(tmp_path / "file"),
    }
    done = subprocess.run([sys.executable, "-m", "tutor", "doctor"], capture_output=True, env=environment)
    assert done.returncode == 1
    assert "✓ Models" in done.stdout.decode()
    assert "✗ Data folder" in done.stdout.decode()


def test_a_textgrid_never_replaces_its_recording_and_a_bad_place_gives_a_json_line(tmp_path, capsys):
    soundfile.write(path := tmp_path / "take.wav", np.zeros(16000), 16000)
    before = path.read_bytes()
    for out, cause in (
        (path, "the recording itself"),
        (tmp_path / "absent" / "take.TextGrid", "cannot be written"),
    ):
        assert main(["analyze", str(path), "--say", "pa4", "--json", "--textgrid", str(out)]) == 1
        assert cause in json.loads(capsys.readouterr().out)["reason"]
    assert path.read_bytes() == before


def test_version_is_the_packages(capsys):
    with pytest.raises(SystemExit) as ended:
        main(["--version"])
    assert (ended.value.code, capsys.readouterr().out) == (0, f"mandarin-tutor {version('mandarin-tutor')}\n")
