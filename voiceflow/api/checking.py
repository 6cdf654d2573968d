"""Check, as this install runs it: with its models, workspace, connectors and libraries."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any, Literal, ParamSpec, TypeVar

from voiceflow.api.area import Candidate, all_areas
from voiceflow.api.problems import Problem
from voiceflow.api.shapes import View
from voiceflow.context import Context
from voiceflow.flow import check as checks
from voiceflow.flow.check import Finding, Publish, check, has_errors
from voiceflow.flow.document import parse_document
from voiceflow.flow.model import Agent, ModelChoice
from voiceflow.providers.registry import Registry

P = ParamSpec("P")
T = TypeVar("T")
AGENT_MEDIA_TYPES = {"application/json": Agent, "application/yaml": str}

# Two at a time: large documents neither stall calls nor add up in memory.
_DOCUMENT_THREADS = ThreadPoolExecutor(2, thread_name_prefix="documents")


class FindingView(View):
    level: Literal["error", "warning", "note"]
    code: str
    message: str
    step: str | None
    path: int | None
    setting: str | None


class Findings(View):
    findings: list[FindingView]


class Refused(Problem):
    """A save or publish that Check stopped."""

    def __init__(self, what: str, findings: list[Finding]) -> None:
        errors = [finding for finding in findings if finding.level == "error"]
        more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        super().__init__(422, f"not {what}: {errors[0].message}{more}", findings=[each.to_json() for each in findings])
        self.findings = findings


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.get_running_loop().run_in_executor(_DOCUMENT_THREADS, partial(work, *args, **kwargs))


async def read_document(body: bytes) -> Any:
    return (await off_loop(parse_document, body)).value


async def findings_for(
    context: Context,
    document: Any,
    *,
    previous: Any = None,
    publish: Publish | None = None,
    covered_paths: Collection[str] | None = None,
) -> list[Finding]:
    workspace = context.directory.workspace
    world = checks.Context(
        models=context.models,
        workspace_variables=workspace.variables,
        workspace_timezone=workspace.timezone,
        covered_paths=covered_paths,
        publish=publish,
    )
    findings = await off_loop(check, document, world, previous=previous)
    unknown_model = any(finding.code == "model_unknown" for finding in findings)
    if (
        unknown_model
        and isinstance(context.providers, Registry)
        and (listed := await context.providers.listed_models())
    ):
        world = replace(world, models=context.models.with_listed(listed))
        return await off_loop(check, document, world, previous=previous)
    return findings


async def publish_findings(
    context: Context,
    agent_id: str,
    document: dict[str, Any],
    *,
    allow_unsafe_http: bool = False,
    run_tests: bool = False,
) -> list[Finding]:
    await context.directory.catch_up()
    findings = await findings_for(context, document)
    try:
        agent = await off_loop(Agent.model_validate, document)
    except ValueError:
        return findings
    candidate = Candidate(agent_id=agent_id, agent=agent, run_tests=run_tests and not has_errors(findings))
    facts: dict[str, Any] = {}
    for area in all_areas():
        for hook in area.publish_facts:
            facts |= await hook(context, candidate)
    providers, covered_paths = context.providers, facts.pop("covered_paths", None)
    publish = Publish(
        provider_problems=providers.problems(agent) if isinstance(providers, Registry) else (),
        has_reply_model=providers.reply_model(agent.models.reply or ModelChoice()) is not None,
        allow_hosts=context.settings.allow_hosts,
        allow_unsafe_http=allow_unsafe_http,
        **facts,
    )
    return await findings_for(context, document, publish=publish, covered_paths=covered_paths)
