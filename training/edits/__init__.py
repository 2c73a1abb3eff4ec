"""Changes to native speech that stand in for learners' mistakes and their microphones."""
