"""Run by an installed copy's Python, away from the checkout: the command and the window work, with no network."""

import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

TAKE = Path(__file__).resolve().parents[2] / "shared/corpus/syllables/ndla/ba4.opus"


def main() -> None:
    sockets = []
    sys.addaudithook(lambda event, _: event.startswith("socket.") and sockets.append(event))
    os.environ["MANDARIN_TUTOR_HOME"] = tempfile.mkdtemp(dir=".")
    assert not any(map(find_spec, ("torch", "sklearn", "training")))

    command = [Path(sys.executable).with_name("mandarin-tutor"), "analyze", TAKE, "--say", "怕", "--json"]
    assert json.loads(subprocess.check_output(command))["text"].startswith("That was bà")

    from PySide6.QtWidgets import QApplication, QLabel

    import tutor
    from tutor.audio.files import read_sound
    from tutor.ui.shell.launch import start, stop

    assert "site-packages" in tutor.__file__
    checkout, installed = Path(__file__).resolve().parents[1], Path(tutor.__file__).parent
    for source, target in (("tutor", ""), ("models", "models"), ("assets", "assets")):
        names = (path.relative_to(checkout / source) for path in (checkout / source).rglob("*.*"))
        missing = [
            name for name in names if name.suffix != ".pyc" and not (installed / target / name).exists()
        ]
        assert not missing, missing
    window = start()
    view = window.show_tab("practice")
    for step in (lambda: None, lambda: view.score(*read_sound(TAKE))):
        step()
        while window.context.worker.busy:
            QApplication.processEvents()
            time.sleep(0.005)
    assert any("That was bà" in label.text() for label in view.findChildren(QLabel))
    descriptors = {path.readlink().name for path in Path("/proc/self/fd").iterdir() if path.exists()}
    for table in ("tcp", "tcp6", "udp", "udp6"):  # Those that a library opens without Python.
        rows = (
            Path("/proc/net", table).read_text().splitlines()[1:] if Path("/proc/net", table).exists() else []
        )
        sockets += [row for row in rows if f"socket:[{row.split()[9]}]" in descriptors]
    stop(window)
    assert not sockets, sockets
    print(f"The installed copy works, on {QApplication.platformName()}.")


if __name__ == "__main__":
    main()
