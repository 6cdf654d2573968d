from tests.support.server import database, database_kind, server, settings  # noqa: F401
