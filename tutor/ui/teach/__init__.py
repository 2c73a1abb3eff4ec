"""The Teach view, and the parts of an assignment that a learner sees."""
