import asyncio

import pytest
from alembic import command
from sqlalchemy import text

from tests.support.postgres import shared_postgres
from tests.support.server import IsolatedSettings, on_both_databases
from voiceflow.errors import InputError
from voiceflow.store import schema
from voiceflow.store.database import database_url, open_database
from voiceflow.store.install_secrets import load_secrets


@on_both_databases
async def test_the_migrations_make_exactly_the_tables_of_the_models(database):
    async with database.engine.begin() as connection:
        await connection.run_sync(lambda inner: command.check(schema.alembic_config(inner)))


@on_both_databases
async def test_workers_that_start_together_migrate_once_and_agree_on_their_secrets(settings):
    async def start():
        async with open_database(settings) as database:
            secrets = await load_secrets(settings, database)
            return secrets.webhook_secret, secrets.twilio_token, secrets.signing_key

    assert len(set(await asyncio.gather(*(start() for _ in range(3))))) == 1


async def test_a_database_from_a_newer_version_is_refused(database, settings):
    async with database.write() as session:
        await session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer version"):
        async with open_database(settings):
            pass


async def test_another_encryption_key_is_noticed(database, settings):
    assert (await load_secrets(settings, database)).key_matches
    assert not (await load_secrets(IsolatedSettings(secret_key="another"), database)).key_matches


async def test_a_url_as_hosts_hand_it_out_is_understood():
    url = (await shared_postgres().new_database()).replace("postgresql://postgres", "postgres://postgres:p%40ss")
    url += "?sslmode=prefer&connect_timeout=5&application_name=calls"
    async with open_database(IsolatedSettings(database_url=url), migrate=False) as database:
        assert await database.peek("SHOW application_name") == "calls"
    with pytest.raises(InputError, match="postgresql://"):
        database_url(IsolatedSettings(database_url="mysql://db/name"))
