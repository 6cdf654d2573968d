from tests.support.server import database_kind, server, settings  # noqa: F401
