"""From a corpus folder to the files in tutor/models. Not installed with the app."""
