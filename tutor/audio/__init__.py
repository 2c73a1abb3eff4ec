"""Microphone, playback, sound files and reference voices: the only device code."""
