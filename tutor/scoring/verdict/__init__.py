"""From evidence and a prompt to right or wrong, scores and advice."""
