"""The one kind of failure that is shown to users."""


class TutorError(Exception):
    """Bad input or a fault of the machine. The message is one line that names the cause."""
