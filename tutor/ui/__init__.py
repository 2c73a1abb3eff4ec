"""Windows, widgets, plots and the worker: the only Qt code. It makes no decisions."""

import os

# PySide makes each class on first use, and crashes if two threads do so at once, as when the worker imports a view
# while the window is being drawn. This has them all made on import.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
