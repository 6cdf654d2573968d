"""The call record to and from its public JSON."""

from typing import Any

from pydantic import TypeAdapter

from voiceflow.engine.record import CallRecord

_ADAPTER = TypeAdapter(CallRecord)
_PUBLIC_NAMES = {"from_number": "from", "to_number": "to"}
_OWN_NAMES = {public: own for own, public in _PUBLIC_NAMES.items()}


def _renamed(fields: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(name, name): value for name, value in fields.items()}


def record_to_json(record: CallRecord) -> dict[str, Any]:
    return _renamed(_ADAPTER.dump_python(record, mode="json"), _PUBLIC_NAMES)


def record_from_json(document: dict[str, Any]) -> CallRecord:
    return _ADAPTER.validate_python(_renamed(document, _OWN_NAMES))
