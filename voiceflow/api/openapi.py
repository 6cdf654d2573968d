"""The OpenAPI document, made from the routes. `python -m voiceflow.api.openapi` prints it."""

import inspect
import json
from functools import cache, reduce
from importlib.metadata import version
from operator import or_
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from aiohttp import web
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from voiceflow.api.access import COOKIE
from voiceflow.api.area import all_routes
from voiceflow.api.route import Route
from voiceflow.api.shapes import View

JSON = "application/json"
_REFERENCE = "#/components/schemas/{model}"


class ProblemDetails(View):
    title: str
    status: int
    detail: str


class _Schemas(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """An answer holds every field, those with defaults too."""
        always_sent = self.mode == "serialization" and field["type"] != "typed-dict-field"
        return always_sent or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


class _Builder:
    """Hands out empty schemas and fills them all in at the end, so that they share their definitions."""

    def __init__(self) -> None:
        self._wanted: list[tuple[dict[str, Any], JsonSchemaMode, Any]] = []

    def schema(self, kind: Any, mode: JsonSchemaMode) -> dict[str, Any]:
        self._wanted.append(({}, mode, kind))
        return self._wanted[-1][0]

    def content(self, kinds: dict[str, Any], mode: JsonSchemaMode) -> dict[str, Any]:
        """OpenAPI 3.1 has no schema for a stream of events."""
        return {
            media_type: {} if media_type == "text/event-stream" else {"schema": self.schema(kind, mode)}
            for media_type, kind in kinds.items()
        }

    def definitions(self) -> dict[str, Any]:
        inputs = [(index, mode, TypeAdapter(kind)) for index, (_, mode, kind) in enumerate(self._wanted)]
        schemas, shared = TypeAdapter.json_schemas(inputs, ref_template=_REFERENCE, schema_generator=_Schemas)
        for index, (schema, mode, _) in enumerate(self._wanted):
            schema.update(schemas[index, mode])
        return dict(shared["$defs"])


def _answers(route: Route) -> dict[str, Any]:
    returned = route.types["return"]
    kinds = get_args(returned) if get_origin(returned) in (Union, UnionType) else (returned,)
    as_json = [kind for kind in kinds if kind not in (NoneType, web.Response, web.StreamResponse, web.FileResponse)]
    return ({JSON: reduce(or_, as_json)} if as_json else {}) | (route.produces or {})


def _query_parameters(route: Route) -> list[dict[str, Any]]:
    query = route.readers["query"].json_schema(schema_generator=_Schemas)
    parameters = []
    for name, schema in query["properties"].items():
        # A query has no null: a value is given or left out.
        choices = [choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}]
        schema |= choices[0] if len(choices) == 1 else {"anyOf": choices} if choices else {}
        if "$ref" in schema:
            schema |= query["$defs"][schema.pop("$ref").rpartition("/")[2]]
        if schema.get("default") is None:
            schema.pop("default", None)
        parameters.append(
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
        )
    return parameters


def _operation(route: Route, builder: _Builder) -> dict[str, Any]:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": builder.schema(route.types[name], "validation")}
        for name in route.readers
        if name not in ("body", "query")
    ]
    parameters += _query_parameters(route) if "query" in route.readers else []
    parameters += [{"name": name, "in": "header", "schema": {"type": "string"}} for name in route.request_headers]
    answers = _answers(route)
    success = {"description": "Done", **({"content": builder.content(answers, "serialization")} if answers else {})}
    operation = {
        "operationId": route.handler.__name__,
        "tags": [route.tag],
        "summary": " ".join(summary.split()),
        "description": description,
        "x-role": route.role,
        "parameters": parameters,
        "responses": {
            "204" if route.types["return"] is NoneType else str(route.status): success,
            "default": {"$ref": "#/components/responses/Problem"},
        },
    }
    if route.role == "public":
        operation["security"] = []
    if route.accepts or "body" in route.types:
        body = route.types.get("body")
        accepts = route.accepts or {"application/octet-stream" if body is bytes else JSON: body}
        operation["requestBody"] = {"required": True, "content": builder.content(accepts, "validation")}
    return operation


@cache
def openapi_document() -> dict[str, Any]:
    builder = _Builder()
    paths: dict[str, dict[str, Any]] = {}
    for route in all_routes():
        if route.listed:
            paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, builder)
    problem = builder.content({"application/problem+json": ProblemDetails}, "serialization")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Voiceflow server", "version": version("voiceflow-server")},
        "security": [{"key": []}, {"cookie": []}],
        "paths": paths,
        "components": {
            "schemas": builder.definitions(),
            "responses": {"Problem": {"description": "Refused; `detail` names the cause", "content": problem}},
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer"},
                "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
            },
        },
    }


if __name__ == "__main__":
    print(json.dumps(openapi_document(), indent=1))
