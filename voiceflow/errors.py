"""The error that is the user's to fix."""


class InputError(Exception):
    """The input cannot be used. Its message is one line that names the cause: exit 2, or HTTP 4xx."""
