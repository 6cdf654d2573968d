"""Every refusal is `application/problem+json`, with one line that names the cause."""

import logging
from http import HTTPStatus
from typing import Any

from aiohttp import web
from pydantic import ValidationError
from pydantic_core import to_json
from sqlalchemy.exc import IntegrityError

from voiceflow.errors import InputError
from voiceflow.flow.document import DocumentError, DocumentTooLarge
from voiceflow.store.errors import DATABASE_ERRORS, ConflictError, NotFoundError

log = logging.getLogger(__name__)


class Problem(Exception):
    """`extra` joins the answer's JSON."""

    def __init__(self, status: int, detail: str, *, headers: dict[str, str] | None = None, **extra: Any) -> None:
        super().__init__(detail)
        self.status, self.headers, self.extra = status, headers, extra

    def response(self) -> web.Response:
        body = {"title": HTTPStatus(self.status).phrase, "status": self.status, "detail": str(self), **self.extra}
        return web.Response(
            status=self.status, body=to_json(body), content_type="application/problem+json", headers=self.headers
        )


def invalid(error: ValidationError, place: str) -> Problem:
    causes = (
        f"{'.'.join(map(str, cause['loc']))[:100] or place}: {cause['msg'].removeprefix('Value error, ')}"
        for cause in error.errors(include_input=False)[:5]
    )
    return Problem(422, "; ".join(causes))


def problem_for(error: Exception, request: web.Request) -> Problem:
    match error:
        case Problem():
            return error
        case NotFoundError():
            return Problem(404, str(error))
        case ConflictError():
            return Problem(409, str(error))
        case DocumentTooLarge():
            return Problem(413, str(error))
        case DocumentError():
            return Problem(400, str(error))
        case InputError():
            return Problem(422, str(error))
        case web.HTTPException():
            allow = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else None
            return Problem(error.status, (error.text or error.reason).removeprefix(f"{error.status}: "), headers=allow)
        case IntegrityError():
            return Problem(409, "another change got there first: read again, and retry")
        case ConnectionError() if request.transport is None or request.transport.is_closing():
            return Problem(400, "the connection closed")
    route = request.match_info.route.resource
    # In an outage every request fails alike, and a traceback for each would bury the rest of the log.
    trace = None if isinstance(error, ConnectionRefusedError) else error
    name = route.canonical if route else ""
    log.error("%s %s failed: %s", request.method, name, type(error).__name__, exc_info=trace)
    if isinstance(error, DATABASE_ERRORS):
        return Problem(503, "the database does not answer: try again shortly", headers={"Retry-After": "2"})
    return Problem(500, "the server failed; its log has the cause")
