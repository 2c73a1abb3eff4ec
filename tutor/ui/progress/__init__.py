"""The Progress view."""
