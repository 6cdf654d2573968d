"""Model choices, against the model table."""

from collections.abc import Iterator
from datetime import timedelta

from voiceflow.flow.check.findings import Finding, error, warning
from voiceflow.flow.check.hints import one_of, shown
from voiceflow.flow.check.subject import Subject
from voiceflow.flow.document import Location
from voiceflow.flow.model import ModelChoice, Models
from voiceflow.flow.model_table import PROVIDERS, ModelInfo, ModelTable

RETIRING_SOON = timedelta(days=90)


def check_models(subject: Subject) -> Iterator[Finding]:
    agent, table = subject.agent, subject.context.models
    for job in Models.model_fields:
        if shared := getattr(agent.models, job):
            yield from _check_choice(subject, ("models", job), shared, ModelChoice())
    for at, step in subject.steps:
        if step.models is None:
            continue
        for job, own in step.models:
            if own is None:
                continue
            here, shared = (*at, "models", job), getattr(agent.models, job) or ModelChoice()
            provider, expected = _provider(own, table), _provider(shared, table) or "openai"
            if provider not in (None, expected):
                message = (
                    f"This step's model is on {shown(provider)}, but the agent's is on {expected}. Use one provider."
                )
                yield error("model_provider", here, message)
                shared = ModelChoice()
            yield from _check_choice(subject, here, own, shared)
        if step.models.decision and all(path.type != "ai" for path in step.paths):
            message = "This step has its own decision model but no AI path. Remove the model, or add an AI path."
            yield warning("decision_model_unused", (*at, "models", "decision"), message)


def _provider(choice: ModelChoice, table: ModelTable) -> str | None:
    info = table.get(choice.model)
    return choice.provider or (info.provider if info else None)


def _check_choice(subject: Subject, at: Location, own: ModelChoice, shared: ModelChoice) -> Iterator[Finding]:
    """What a step inherits is checked again only when the step changes the model."""
    table = subject.context.models
    choice = shared.model_copy(update=own.model_dump(exclude_none=True))
    provider = _provider(choice, table)
    name = choice.model or table.default_for(provider)
    info = table.get(name)
    asked = choice if own.model else own
    if own.max_tokens is not None and own.max_tokens < 1:
        yield error("max_tokens", (*at, "max_tokens"), "'max_tokens' must be a whole number above 0.")
    if own.temperature is not None and not 0 <= own.temperature <= 2:
        yield warning("temperature", (*at, "temperature"), "This temperature is outside 0 to 2. Choose one within.")
    elif info and asked.temperature not in (None, 1) and not info.takes_temperature(choice.effort):
        message = f"{name} takes only a temperature of 1 while it reasons. Set it to 1, or remove it."
        yield warning("temperature", (*at, "temperature"), message)
    if provider not in (None, *PROVIDERS):
        if own.provider:
            message = f"{shown(provider)} is not a provider. Use {one_of(PROVIDERS)}; a compatible server is openai."
            yield error("model_unknown", (*at, "provider"), message)
    elif provider == "local":
        if at[-1] == "reply":
            message = "No local model writes replies. Use openai, with OPENAI_BASE_URL set to a server of your own."
            yield error("model_unknown", (*at, "provider"), message)
    else:
        if own.model is not None:
            yield from _check_offered(subject, (*at, "model"), own.model, provider)
        if asked.effort is not None and provider == "sarvam" and at[-1] == "decision":
            yield error("model_effort", (*at, "effort"), "Decisions on Sarvam take no effort. Remove it.")
        elif info:
            yield from _check_options(at, str(name), info, asked)


def _check_offered(subject: Subject, at: Location, name: str, provider: str | None) -> Iterator[Finding]:
    table, today = subject.context.models, subject.context.today
    info = table.get(name)
    if info is None or info.provider != provider:
        offered = [
            other
            for other, about in table.models.items()
            if provider in (None, about.provider) and not (about.retires and about.retires <= today)
        ]
        advice = subject.near.hint(name, offered) or f" Use one that is, such as {table.default_for(provider)}."
        yield error(
            "model_unknown", at, f"The model {shown(name)} is not offered by {provider or 'any provider'}.{advice}"
        )
    elif info.retires:
        advice = f"Move to {info.successor or 'another model'}."
        if info.retires <= today:
            yield error("model_unknown", at, f"{name} was retired on {info.retires}. {advice}")
        elif info.retires - today <= RETIRING_SOON:
            yield warning("model_retiring", at, f"{name} retires on {info.retires}. {advice}")


def _check_options(at: Location, name: str, info: ModelInfo, asked: ModelChoice) -> Iterator[Finding]:
    for key, value, taken in (("effort", asked.effort, info.efforts), ("verbosity", asked.verbosity, info.verbosities)):
        if value is not None and value not in taken:
            advice = f"Use {one_of(taken)}." if taken else "Remove it."
            yield error(f"model_{key}", (*at, key), f"{name} does not take the {key} {shown(value)}. {advice}")
