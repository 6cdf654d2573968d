from datetime import timedelta

from sqlmodel import select

from tests.support.live import NUMBER, front_desk
from tests.support.programs import eventually
from tests.support.server import on_both_databases
from voiceflow.store.outbound import CampaignRow, ContactRow
from voiceflow.store.rows import now


@on_both_databases
async def test_retention_deletes_finished_contacts_and_keeps_those_still_waiting_or_lately_rung(server):
    agent_id = await server.publish(front_desk())
    recent_call = (await server.post("/api/chats", {"agent_id": agent_id}))["id"]
    long_ago, database = now() - timedelta(days=31), server.context.database
    contacts = {
        "rung long ago": ("completed", long_ago, "call_deleted"),
        "canceled long ago": ("canceled", long_ago, None),
        "rung lately": ("completed", long_ago, recent_call),
        "uploaded lately": ("canceled", now(), None),
        "waiting": ("waiting", long_ago, "call_deleted"),
    }
    async with database.write() as session:
        pace = {"calls_per_minute": 1, "max_concurrent": 1, "max_attempts": 2, "retry_minutes": 1}
        session.add(CampaignRow(id="c", name="Bills", agent_id=agent_id, sender=NUMBER, calling_hours={}, **pace))
        await session.flush()
        shared = {"campaign_id": "c", "line": 1, "timezone": "UTC", "variables": {}}
        for name, (status, due_at, call_id) in contacts.items():
            session.add(ContactRow(number=name, status=status, due_at=due_at, last_call_id=call_id, **shared))
    await server.put("/api/retention", {"days": 30})

    async def left_after_a_sweep():
        async with database.read() as session:
            left = set(await session.exec(select(ContactRow.number)))
        return left if len(left) < len(contacts) else None

    assert await eventually(left_after_a_sweep) == {"rung lately", "uploaded lately", "waiting"}
