"""Assignments, hand-ins, grading and class reports. No Qt."""
