"""The tools of a Bolna agent."""

import re
from contextlib import suppress
from typing import Any

from voiceflow.flow.document import DocumentError, parse_document
from voiceflow.flow.importers.draft import Draft, Json, without_blanks
from voiceflow.flow.importers.http_tools import http_keys
from voiceflow.flow.importers.source import Source

_BARE_VALUE = re.compile(r'("\s*:\s*)(%\(\w+\)[sdif])')


class Tools:
    def __init__(self, draft: Draft, api_tools: Source) -> None:
        self.by_name: dict[str, Json] = {}
        self._draft = draft
        self._nodes: dict[str, list[str]] = {}
        settings = api_tools.entries("tools_params", "tool")
        for schema in Source({"tools": _parsed(api_tools.take("tools"))}).children("tools", "tool"):
            schema = schema.child("function") or schema
            name = schema.text("name")
            if name != "end_call":
                self.by_name[name] = self._tool(schema, settings.get(name, Source({}, schema.where)))
        draft.tools += self.by_name.values()

    def open_on(self, node_id: str) -> list[str]:
        return [tool["name"] for name, tool in self.by_name.items() if node_id in self._nodes.get(name, [node_id])]

    def _tool(self, schema: Source, settings: Source) -> Json:
        draft, theirs = self._draft, schema.text("name")
        tool = without_blanks(name=draft.tool_names.claim(theirs), description=schema.text("description"))
        if settings.text("scope") == "node" or settings.texts("nodes"):
            self._nodes[theirs] = settings.texts("nodes")
        if schema.text("pre_call_message") or settings.take("pre_call_message"):
            draft.report.add(
                "dropped", settings, "pre_call_message: say it in the step, or run the tool from an action."
            )
        body = self._templates(_parsed(settings.take("param")))
        sent = body if isinstance(body, dict) else {}
        if theirs.startswith("transfer_call") or schema.text("key") == "transfer_call":
            settings.ignore("url", "method", "headers")
            number = str(sent.get("call_transfer_number") or "")
            if not re.fullmatch(r"[+\d ()-]{7,}|sip:.*|\{.*\}", number):
                draft.report.add("dropped", settings, "The transfer has no usable number. Set the tool's 'number'.")
            return tool | without_blanks(type="transfer", number=number)
        fields = [
            field for field in draft.schema_fields(schema.child("parameters")) if not draft.built_in(field["name"])
        ]
        query = sent if settings.text("method").upper() == "GET" else {}
        http = http_keys(draft, tool["name"], settings, query=query, body=body, token=settings.text("api_token"))
        return tool | http | without_blanks(parameters=fields)

    def _templates(self, value: Any) -> Any:
        if isinstance(value, dict):
            if isinstance(value.get("$var"), str):
                return self._draft.text(f"{{{value['$var']}}}")
            return {key: self._templates(held) for key, held in value.items()}
        if isinstance(value, list):
            return [self._templates(held) for held in value]
        return self._draft.text(re.sub(r"%\((\w+)\)[sdif]", r"{\1}", value)) if isinstance(value, str) else value


def _parsed(value: Any) -> Any:
    """Bolna may hold JSON as text."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(DocumentError):
            return parse_document(_BARE_VALUE.sub(r'\1"\2"', value)).value
    return value
