"""The Read aloud view: a text, marked syllable by syllable, and a report on the whole reading."""
