"""The Course view: the map of units, each unit's page, and the word lists."""
