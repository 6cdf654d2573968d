import io

import pytest
from sqlalchemy import select

from tests.support.agent_documents import greeter
from tests.support.postgres import shared_postgres
from tests.support.server import ADMIN_KEY, IsolatedSettings, running_server
from voiceflow.errors import InputError
from voiceflow.store.backup import restore_backup, write_backup
from voiceflow.store.database import open_database
from voiceflow.store.rows import all_tables


async def backup_of(database):
    file = io.BytesIO()
    await write_backup(database, file, print)
    return file.getvalue()


async def restore(settings, backup):
    async with open_database(settings) as database:
        await restore_backup(database, settings, io.BytesIO(backup), print)


async def contents(settings):
    tables = [table for table in all_tables().sorted_tables if table.info.get("backup", True)]
    async with open_database(settings) as database, database.engine.connect() as connection:
        return {
            table.name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for table in tables
            if table.name != "install_secrets"
        }


async def test_an_install_moves_to_postgresql_and_back_whole(settings, tmp_path):
    async with running_server(settings) as server:
        agent_id, key = await server.publish(greeter("Grüß dich."), number="+15550100"), await server.key_for("admin")
        chat = await server.post("/api/chats", {"agent_id": agent_id})
        await server.post(f"/api/chats/{chat['id']}/messages", {"text": "marmalade"})
        secrets = server.context.secrets
    original, source = await contents(settings), settings
    assert original["calls"]

    for url in (await shared_postgres().new_database(), None):
        target = IsolatedSettings(data_dir=tmp_path / "restored", database_url=url, admin_key=ADMIN_KEY)
        async with open_database(source) as database:
            before, backup = await contents(source), await backup_of(database)
        await restore(target, backup)
        assert await contents(target) == before
        async with running_server(target) as moved:
            assert moved.context.secrets.webhook_secret == secrets.webhook_secret
            assert moved.context.secrets.cipher.decrypt(secrets.cipher.encrypt(b"kept")) == b"kept"
            assert [call["id"] for call in (await moved.get("/api/calls?q=marmalade", key=key))["items"]] == [
                chat["id"]
            ]
            await moved.post("/api/chats", {"agent_id": agent_id})
            await moved.post(f"/api/agents/{agent_id}/publish")
        source = target


async def test_a_restore_that_cannot_be_whole_changes_nothing(server, settings, tmp_path):
    await server.publish(greeter())
    backup = await backup_of(server.context.database)
    empty = IsolatedSettings(data_dir=tmp_path / "empty")
    start = backup.index(b"revisions.jsonl") + 60
    for target, content, cause in [
        (settings, backup, "already holds data"),
        (empty, backup[:-100], "damaged"),
        (empty, backup[:start] + bytes(20) + backup[start + 20 :], "damaged"),
        (IsolatedSettings(data_dir=empty.data_dir, secret_key="another"), backup, "VOICEFLOW_SECRET_KEY"),
    ]:
        with pytest.raises(InputError, match=cause):
            await restore(target, content)
    assert not any((await contents(empty)).values())
    assert (await contents(settings))["agents"]
