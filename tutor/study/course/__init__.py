"""The course: its units, where a learner stands in it, placement, and the word lists beside it."""
