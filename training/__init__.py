"""From a corpus folder to the files in models. Not installed with the app."""
