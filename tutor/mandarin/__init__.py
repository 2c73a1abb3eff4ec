"""Syllables, pinyin and hanzi parsing, and sandhi. No audio."""
