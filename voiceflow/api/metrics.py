"""Prometheus metrics, summed over this node's workers."""

import asyncio
import os
import time
from collections.abc import AsyncIterator

from aiohttp import web
from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from voiceflow.api.area import Area
from voiceflow.api.request import Request
from voiceflow.context import Context

area = Area("Health")
_TICK_S = 0.25
_LOOP_LAG = Histogram(
    "voiceflow_event_loop_lag_seconds",
    "How late a timer fired. Callers hear it once it passes a frame of audio.",
    buckets=(0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 5),
)


async def _measure_lag() -> None:
    while True:
        due = time.monotonic() + _TICK_S
        await asyncio.sleep(_TICK_S)
        _LOOP_LAG.observe(max(0, time.monotonic() - due))


@area.service(order=0)
async def lag_meter(context: Context) -> AsyncIterator[None]:
    context.spawn(_measure_lag())
    yield


def _exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


@area.get("/metrics", role="viewer", produces={"text/plain": str})
async def get_metrics(request: Request) -> web.Response:
    """For Prometheus, which sends a viewer's key."""
    body = await asyncio.to_thread(_exposition)
    return web.Response(body=body, headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})
