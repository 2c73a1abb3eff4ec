"""Windows, widgets, plots and the worker: the only Qt code. It makes no decisions."""
