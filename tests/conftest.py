import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and lists beside the checkout. A user's clone has none."""
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the recordings in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("MANDARIN_TUTOR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def said(shared):
    """A corpus clip by its name, such as "syllables/weigao/pa4", as a take at 16 kHz."""
    import soundfile

    from testbed.dev import as_take

    return lambda name: as_take(soundfile.read(shared / "corpus" / f"{name}.opus", dtype="float32")[0])
