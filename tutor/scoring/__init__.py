"""From a take and a prompt to verdicts and advice."""
