"""Retell's tools, and the nodes that are a tool with a place on the canvas."""

import re
from typing import Any

from voiceflow.flow.importers.draft import Draft, Json, without_blanks
from voiceflow.flow.importers.http_tools import http_keys
from voiceflow.flow.importers.naming import dotted, field_name
from voiceflow.flow.importers.source import Source

_CALL = {"call_id": "{_call_id}", "from_number": "{_from}", "to_number": "{_to}"}
_ONE_KEY = re.compile(
    r"(?:(?:press|dial|enter)(?: the)?(?: digit| number| key)? )?['\"]?([\d*#]+|\{\{\w+\}\})['\"]?\.?", re.I
)


class Tools:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._built: dict[int, Json | None] = {}

    def build(self, source: Source) -> Json | None:
        """The tool for a tool or a node, made once. None if it cannot run here."""
        if id(source) not in self._built:
            make = {
                "custom": self._custom,
                "transfer_call": self._transfer,
                **dict.fromkeys(("sms", "send_sms"), self._sms),
                "press_digit": self._digits,
            }.get(source.text("type"))
            self._built[id(source)] = None
            if make:
                source.ignore("tool_id", "parameter_type", "speak_after_execution", "enable_typing_sound")
                name = self._draft.tool_names.claim(source.text("name") or source.text("id") or source.text("type"))
                tool = without_blanks(name=name, description=source.text("description"), **make(source, name))
                self._draft.tools.append(tool)
                self._built[id(source)] = tool
        return self._built[id(source)]

    def _custom(self, source: Source, name: str) -> Json:
        draft = self._draft
        fields: list[Json] = []
        arguments = self._arguments(source.child("parameters"), fields)
        body = (
            arguments
            if source.flag("args_at_root")
            else {"name": source.text("name"), "args": arguments, "call": _CALL}
        )
        query = {key: draft.text(str(value)) for key, value in source.mapping("query_params").items()}
        if source.text("method").upper() == "GET":
            query |= {key: value for key, value in arguments.items() if value != f"{{{key}}}"}
        timeout_ms = source.number("timeout_ms") or 0
        return http_keys(draft, name, source, query=query, body=body) | {
            "parameters": fields,
            "keep": {field_name(key): dotted(str(path)) for key, path in source.mapping("response_variables").items()},
            "timeout_seconds": min(timeout_ms / 1000, 600) if timeout_ms >= 1 else None,
        }

    def _arguments(self, schema: Source, fields: list[Json], prefix: str = "", *, needed: bool = True) -> Json:
        """The template of the arguments. Nested objects are collected flat, and sent nested."""
        schema.ignore("type", "additionalProperties", "description")
        required = schema.texts("required") if needed else []
        arguments: dict[str, Any] = {}
        for key, spec in schema.entries("properties", "parameter").items():
            if "const" in spec.value:
                spec.ignore_rest()
                fixed = spec.take("const")
                arguments[key] = self._draft.text(fixed) if isinstance(fixed, str) else fixed
            elif spec.value.get("properties"):
                arguments[key] = self._arguments(spec, fields, f"{prefix}{key}_", needed=key in required)
            else:
                fields.append(self._draft.collected_field(prefix + key, spec, required=key in required))
                arguments[key] = f"{{{fields[-1]['name']}}}"
        return arguments

    def _transfer(self, source: Source, name: str) -> Json:
        draft, destination, option = self._draft, source.child("transfer_destination"), source.child("transfer_option")
        destination.ignore("type")
        tool: Json = {"type": "transfer", "number": draft.text(destination.text("number") or source.text("number"))}
        if prompt := destination.text("prompt"):
            tool |= self._inferred(name, "number", f"The phone number to transfer to. {prompt}", "phone")
            message = "The model picks the number, so a caller could talk it into any. Prefer one transfer a number."
            draft.report.add("approximated", destination, message)
        elif not tool["number"]:
            draft.report.add("dropped", source, "The transfer has no number in the file. Set the tool's 'number'.")
        if "warm" in option.text("type"):
            handoff = option.child("private_handoff_option")
            handoff.ignore("type")
            tool |= {"warm": True, "summary": draft.text(handoff.text("message"))}
            if prompt := handoff.text("prompt"):
                written = self._inferred(name, "summary", f"What to tell the person who takes the call. {prompt}")
                written["parameters"][0]["required"] = False
                tool |= written | {"parameters": [*tool.get("parameters", ()), *written["parameters"]]}
            if option.text("type") == "agentic_warm_transfer":
                draft.report.add("approximated", option, "A spoken 'summary' replaces the second agent. Write one.")
        return tool

    def _sms(self, source: Source, name: str) -> Json:
        content = source.child("instruction") or source.child("sms_content")
        destination = source.child("sms_destination")
        destination.ignore("type")
        text = content.text("text") or content.text("content") or content.text("prompt")
        tool = {"type": "sms", "to": self._draft.text(destination.text("phone_number"))}
        if content.text("type") in ("static_text", "predefined", "") and text:
            return tool | {"message": self._draft.text(text)}
        message = "The model writes this text message. Fix its words in the tool's 'message' if they must be exact."
        self._draft.report.add("approximated", source, message)
        return tool | self._inferred(name, "message", f"The text message to send, written by you. {text}")

    def _digits(self, source: Source, name: str) -> Json:
        source.child("instruction").ignore("type")
        text = source.child("instruction").text("text") or source.text("description")
        if plain := _ONE_KEY.fullmatch(text.strip()):
            return {"type": "send_digits", "digits": self._draft.text(plain[1])}
        return {"type": "send_digits"} | self._inferred(name, "digits", f"The keys to press, of 0-9, * and #. {text}")

    def _inferred(self, tool_name: str, key: str, description: str, field_type: str = "text") -> Json:
        """The tool's `key` is left to the model."""
        field = {
            "name": field_name(f"{tool_name.lower()}_{key}"),
            "type": field_type,
            "description": description.strip(),
        }
        return {key: f"{{{field['name']}}}", "parameters": [field]}
