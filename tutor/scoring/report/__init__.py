"""What is made from a finished assessment: the proficiency report and TextGrids."""
