"""The corpus, its labels, and the examples that the networks learn from."""
