"""The command line's way to a running server."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import typer

from voiceflow.cli.files import printable
from voiceflow.errors import InputError

_TIMEOUT_S = 600
"""A publish runs the agent's scenarios."""


def print_finding(finding: dict[str, Any]) -> None:
    place = "".join(f"{key} {finding[key]}: " for key in ("setting", "step", "path") if finding[key] is not None)
    typer.echo(printable(f"{finding['level']}[{finding['code']}]: {place}{finding['message']}"), err=True)


@dataclass(frozen=True, slots=True)
class ApiClient:
    url: str
    key: str | None

    def fetch(self, method: str, path: str, body: Any = None, *, etag: str | None = None) -> bytes:
        """Prints the findings of a refused save or publish, and exits 1."""
        if not self.url.startswith(("http://", "https://")):
            raise InputError("--url must start with http:// or https://")
        if not self.key or not (self.key.isascii() and self.key.isprintable()):
            raise InputError("set VOICEFLOW_API_KEY to one of the server's API keys")
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"} | ({"If-Match": etag} if etag else {})
        try:
            request = Request(f"{self.url.rstrip('/')}/api/{path}", data, headers, method=method)
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
            with urlopen(request, timeout=_TIMEOUT_S) as answer:
                return bytes(answer.read())
        except HTTPError as refusal:
            if refusal.headers.get_content_type() != "application/problem+json":
                raise InputError(f"{self.url} answered {refusal.code}: is it a voiceflow server?") from None
            problem = json.load(refusal)
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(f"cannot reach {self.url}: {getattr(error, 'reason', error)}") from None
        if "findings" not in problem:
            raise InputError(printable(problem["detail"]))
        for finding in problem["findings"]:
            print_finding(finding)
        raise typer.Exit(1)

    def ask(self, method: str, path: str, body: Any = None, *, etag: str | None = None) -> Any:
        try:
            return json.loads(self.fetch(method, path, body, etag=etag) or "null")
        except ValueError:
            raise InputError(f"{self.url} did not answer with JSON: is it a voiceflow server?") from None

    def items(self, path: str) -> Iterator[dict[str, Any]]:
        cursor = ""
        while cursor is not None:
            page = self.ask("GET", f"{path}?limit=1000&cursor={quote(cursor)}")
            yield from page["items"]
            cursor = page["next"]
