"""Connectors. Secrets go in and never come out."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints
from sqlmodel import select

from voiceflow.api.area import Area, Candidate
from voiceflow.api.request import Request
from voiceflow.api.shapes import HealthItem, Page, PageQuery, View
from voiceflow.context import Context
from voiceflow.store.connectors import ConnectorRow
from voiceflow.store.database import Session
from voiceflow.store.errors import ConflictError, NotFoundError
from voiceflow.store.rows import now
from voiceflow.store.sealing import seal
from voiceflow.tools.connectors import Connector
from voiceflow.tools.stored import StoredTools, open_connector

area = Area("Connectors")

ConnectorName = Annotated[str, StringConstraints(pattern=r"^\w[\w .-]{0,63}$")]


class ConnectorView(View):
    name: str
    type: Literal["http", "smtp"] = "http"
    hosts: list[str] = Field([])
    header_names: list[str] = Field([])
    query_names: list[str] = Field([])
    username: str = Field("", description="smtp only: in HTTP basic authentication it is often the secret.")
    has_password: bool = False
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: str = ""
    readable: bool = Field(description="False if it was saved under another encryption key.")
    used_by: list[str] = Field(description="The IDs of the active agents that use it.")
    updated_at: datetime


def _users(context: Context, name: str) -> list[str]:
    active = context.directory.active.values()
    return [live.id for live in active if any(tool.connector == name for tool in live.agent.tools)]


def _view(context: Context, row: ConnectorRow) -> ConnectorView:
    connector = open_connector(context.secrets.cipher, row)
    shown = connector and {
        **connector.model_dump(include={"type", "hosts", "security", "sender"}),
        "header_names": list(connector.headers),
        "query_names": list(connector.query),
        "username": connector.username if connector.type == "smtp" else "",
        "has_password": bool(connector.password),
    }
    about = {"name": row.name, "readable": bool(connector), "used_by": _users(context, row.name)}
    return ConnectorView.model_validate({**about, "updated_at": row.updated_at, **(shown or {})})


async def _row(session: Session, name: str) -> ConnectorRow:
    if row := await session.get(ConnectorRow, name):
        return row
    raise NotFoundError(f"there is no connector {name!r}")


async def _readable_by_name(context: Context) -> dict[str, bool]:
    async with context.database.read() as session:
        return {
            row.name: bool(open_connector(context.secrets.cipher, row))
            for row in await session.exec(select(ConnectorRow))
        }


@area.service(order=10)
async def keep_tools(context: Context) -> AsyncIterator[None]:
    async with context.provide(StoredTools(context)):
        yield


@area.publish_facts
async def connector_names(context: Context, _candidate: Candidate) -> dict[str, Any]:
    return {"connectors": frozenset(name for name, readable in (await _readable_by_name(context)).items() if readable)}


@area.health_check
async def connectors_are_readable(context: Context, _probe: bool) -> list[HealthItem]:
    locked = [name for name, readable in (await _readable_by_name(context)).items() if not readable]
    if not locked:
        return []
    detail = f"Saved under another encryption key: {', '.join(locked)}."
    remedy = "Restore secret.key or VOICEFLOW_SECRET_KEY, or save these connectors again."
    return [HealthItem(name="connectors", status="needs_attention", detail=detail, remedy=remedy)]


@area.get("/api/connectors", role="viewer")
async def list_connectors(request: Request, query: PageQuery) -> Page[ConnectorView]:
    """List the connectors, without their secrets."""
    async with request.database.read() as session:
        key = (ConnectorRow.created_at, ConnectorRow.name)
        return await query.page(session, select(ConnectorRow), *key, view=lambda row: _view(request.context, row))


@area.get("/api/connectors/{name}", role="viewer")
async def get_connector(request: Request, name: str) -> ConnectorView:
    """Read one connector, without its secrets."""
    async with request.database.read() as session:
        return _view(request.context, await _row(session, name))


@area.put("/api/connectors/{name}", role="admin")
async def save_connector(request: Request, name: ConnectorName, body: Connector) -> ConnectorView:
    """Add a connector, or replace it whole: a secret is never carried over to other hosts."""
    async with request.database.write() as session:
        row = await session.get(ConnectorRow, name) or ConnectorRow(name=name, sealed=b"")
        row.sealed, row.updated_at = seal(request.context.secrets.cipher, body.model_dump()), now()
        session.add(row)
        request.actor.audit(session, "connector.saved", name, hosts=body.hosts)
    return _view(request.context, row)


@area.delete("/api/connectors/{name}", role="admin")
async def delete_connector(request: Request, name: str) -> None:
    """Delete a connector that no active agent uses."""
    await request.context.directory.catch_up()
    if users := _users(request.context, name):
        raise ConflictError(f"the active agent {users[0]} uses this connector: pause it, or publish it without")
    async with request.database.write() as session:
        await session.delete(await _row(session, name))
        request.actor.audit(session, "connector.deleted", name)
