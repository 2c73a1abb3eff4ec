"""What was said, measured from the sound: posteriors, VOT and pitch."""
