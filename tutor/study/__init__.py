"""Drill lists, history, scheduling, assignments and reports. No Qt."""
