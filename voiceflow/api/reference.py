"""The API's description of itself."""

import asyncio
from typing import Any

from voiceflow.api.area import Area
from voiceflow.api.openapi import openapi_document
from voiceflow.api.request import Request

area = Area("Reference")


@area.get("/openapi.json", role="public")
async def get_openapi(request: Request) -> dict[str, Any]:
    """This document."""
    return await asyncio.to_thread(openapi_document)
