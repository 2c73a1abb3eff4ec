"""The Practice view: say a prompt, and see and read what happened."""
