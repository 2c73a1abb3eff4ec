"""Where each syllable of the prompt lies, and where a reading left its text."""
