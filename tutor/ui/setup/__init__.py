"""The first run, the settings, and getting the native voice."""
