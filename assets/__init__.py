"""Drills, texts and styles, installed as `tutor.assets`."""
