"""One learner: history, drills, scheduling and progress. No Qt."""
