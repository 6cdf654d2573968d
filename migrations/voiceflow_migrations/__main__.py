"""`python -m voiceflow_migrations "Add a column"` writes the migration from the last one to today's tables."""

import sys

from alembic import command
from sqlalchemy import create_engine

from voiceflow.store.schema import alembic_config, known_versions

with create_engine("sqlite://").begin() as connection:
    config = alembic_config(connection)
    command.upgrade(config, "head")
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{len(known_versions()) + 1:04}")
