"""One route: checks the role, reads the request by the handler's annotations, and writes its answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NotRequired, TypedDict, get_origin, get_type_hints

from aiohttp import web
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from voiceflow.api.access import identify
from voiceflow.api.problems import invalid
from voiceflow.api.request import NOBODY, REQUEST_BYTES, Request, parse_json, read_bytes
from voiceflow.context import Context
from voiceflow.store.accounts import Role

Access = Role | Literal["public"]
"""The lowest role that may ask. A `public` route is open, or checks a signature or token of its own."""


class RouteOptions(TypedDict):
    role: Access
    status: NotRequired[int]
    max_bytes: NotRequired[int]
    accepts: NotRequired[dict[str, Any]]
    produces: NotRequired[dict[str, Any]]
    request_headers: NotRequired[tuple[str, ...]]
    listed: NotRequired[bool]


@dataclass(kw_only=True)
class Route:
    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]
    tag: str
    role: Access
    status: int = 200
    max_bytes: int = REQUEST_BYTES
    accepts: dict[str, Any] | None = None
    produces: dict[str, Any] | None = None
    """For OpenAPI, where the annotations do not tell: each media type with its Python type."""
    request_headers: tuple[str, ...] = ()
    listed: bool = True
    """False leaves it out of OpenAPI, which cannot describe a socket."""

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def readers(self) -> dict[str, TypeAdapter[Any]]:
        return {name: TypeAdapter(kind) for name, kind in self.types.items() if name not in ("request", "return")}

    async def answer(self, http: web.Request, context: Context) -> web.StreamResponse:
        request = Request(http, context, NOBODY, self.status)
        if self.role != "public":
            request.actor = await identify(http, context)
            request.require(self.role)
        result = await self.handler(request, **{name: await self._argument(name, http) for name in self.readers})
        if isinstance(result, web.StreamResponse):
            return result
        if result is None:
            return web.Response(status=204, headers=request.headers)
        body = to_json(result, by_alias=True, inf_nan_mode="null")
        return web.Response(status=request.status, body=body, content_type="application/json", headers=request.headers)

    async def _argument(self, name: str, http: web.Request) -> Any:
        given: Any
        if name == "body":
            given = await read_bytes(http, self.max_bytes)
            if self.types[name] is bytes:
                return given
            given = parse_json(given)
        elif name == "query":
            fields = self.types[name].model_fields.items()
            lists = {field.alias or key for key, field in fields if get_origin(field.annotation) is list}
            given = {key: http.query.getall(key) if key in lists else text for key, text in http.query.items() if text}
        else:
            given = http.match_info[name]
        try:
            return self.readers[name].validate_python(given)
        except ValidationError as error:
            raise invalid(error, name) from None
