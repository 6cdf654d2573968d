"""Refusals that depend on what is stored."""

from sqlalchemy import exc

from voiceflow.errors import InputError

DATABASE_ERRORS = (exc.DBAPIError, exc.TimeoutError, OSError)
"""What a query raises when the database is away, locked or full."""


class NotFoundError(InputError):
    """HTTP 404."""


class ConflictError(InputError):
    """The thing is in the wrong state for this: HTTP 409."""
