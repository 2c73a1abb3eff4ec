"""What all views share: the worker, the recorder, the player and the current learner."""
