"""The main window, its header, and how it starts."""
