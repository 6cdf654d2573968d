"""An agent as it travels between installs: credentials stay behind, and what arrives is not yet trusted to write."""

import re
from typing import Any
from urllib.parse import unquote

from voiceflow.flow.importers.credentials import is_secret_name, looks_random
from voiceflow.flow.model import Tool
from voiceflow.flow.templates import PLACEHOLDER, names_in
from voiceflow.tools.masking import MASK

Document = dict[str, Any]
_USER_INFO = re.compile(r"(?<=://)[^/?#]*(?=@)")
_QUERY_VALUE = re.compile(r"([?&])([^?&=#]*)=([^&#]*)")
_DESTINATION = ("name", "type", "method", "url", "to", "number")
_VARIABLE_TYPES = {bool: "boolean", int: "number", float: "number", list: "list"}


class _Masker:
    def __init__(self) -> None:
        self.variables: set[str] = set()
        """Those that a template puts where a credential goes."""

    def credential(self, text: str) -> str:
        self.variables.update(name.removeprefix("recipient_data.") for name in names_in(text))
        only_names = PLACEHOLDER.sub("", text).strip(" :").lower() in ("", "bearer", "basic", "token")
        return text if only_names else MASK

    def url(self, url: str) -> str:
        def parameter(match: re.Match[str]) -> str:
            secret = is_secret_name(unquote(match[2]))
            return f"{match[1]}{match[2]}={self.credential(match[3])}" if secret else match[0]

        return _QUERY_VALUE.sub(parameter, _USER_INFO.sub(lambda match: self.credential(match[0]), url, count=1))

    def part(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {
                key: MASK if name == "headers" and looks_random(str(held)) else self.part(held, key)
                for key, held in value.items()
            }
        if isinstance(value, list):
            return [self.part(held, name) for held in value]
        if not isinstance(value, str):
            return value
        return self.url(value) if name == "url" else self.credential(value) if is_secret_name(name) else value


def _masked(document: Document) -> tuple[Document, set[str]]:
    masker = _Masker()
    masked = document | {key: masker.part(document[key]) for key in ("tools", "webhook") if key in document}
    for name, variable in (document.get("variables") or {}).items():
        if name in masker.variables and variable and variable.get("default"):
            masked["variables"] = masked["variables"] | {name: variable | {"default": MASK}}
    return masked, masker.variables


def exported(document: Document, workspace_variables: dict[str, Any]) -> Document:
    """With typed-in credentials masked, and the workspace variables that it uses as its own."""
    masked, credentials = _masked(document)
    used = {name.removeprefix("recipient_data.") for name in (*names_in(document), *values_under("field", document))}
    own = dict(masked.get("variables") or {})
    for name, value in workspace_variables.items():
        declared = own.get(name) or {"type": _VARIABLE_TYPES.get(type(value), "text")}
        if name in used and declared.get("default") is None:
            own[name] = declared if name in credentials or is_secret_name(name) else declared | {"default": value}
    return masked | ({"variables": own} if own else {})


def values_under(key: str, value: Any) -> set[str]:
    """The texts that a document has under this key, at any depth."""
    if isinstance(value, list):
        return {text for part in value for text in values_under(key, part)}
    if not isinstance(value, dict):
        return set()
    return values_under(key, list(value.values())) | ({value[key]} if isinstance(value.get(key), str) else set())


def _unmasked(new: Any, masked: Any, old: Any) -> Any:
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: _unmasked(part, masked.get(key), old.get(key)) for key, part in new.items()}
    return old if new == masked else new


def _destination(tool: Document) -> tuple[str, ...]:
    return tuple(str(tool.get(key) or Tool.model_fields[key].default) for key in _DESTINATION)


def _has_tools(document: Any) -> bool:
    tools = document.get("tools")
    return isinstance(tools, list) and all(isinstance(tool, dict) for tool in tools)


def with_credentials_of(draft: Document, document: Any) -> Any:
    """Where the document has the masks that an export of the draft has, the draft's values come back."""
    if not isinstance(document, dict):
        return document
    masked, _ = _masked(draft)
    restored = document | {
        key: _unmasked(document[key], masked.get(key), draft.get(key))
        for key in ("webhook", "variables")
        if key in document
    }
    if _has_tools(document) and _has_tools(draft):
        known = {
            _destination(spelling): (shown, tool)
            for shown, tool in zip(masked["tools"], draft["tools"], strict=True)
            for spelling in (shown, tool)
        }
        restored["tools"] = [_unmasked(tool, *known.get(_destination(tool), ({}, {}))) for tool in document["tools"]]
    return restored


def imported(document: Document, draft: Document) -> Document:
    """A tool that the draft has, URL included, keeps its connector and its leave to write. A new one gets neither."""
    known = {_destination(tool): tool for tool in draft.get("tools") or ()}
    tools = []
    for tool in document.get("tools") or ():
        kept = {key: value for key, value in tool.items() if key not in ("connector", "writes_enabled")}
        if old := known.get(_destination(tool)):
            kept |= {key: old[key] for key in ("connector", "writes_enabled") if key in old}
        else:
            kept = _Masker().part(kept)
            if headers := kept.get("headers"):
                kept["headers"] = {name: value for name, value in headers.items() if value != MASK}
            if Tool.model_validate(kept).is_write:
                kept["writes_enabled"] = False
        tools.append(kept)
    return document | ({"tools": tools} if tools else {})
