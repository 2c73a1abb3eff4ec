"""The theme, and the widgets that views are built from."""
