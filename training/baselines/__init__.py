"""The two papers' own recipes, and the tables that compare them with what the tutor ships."""
