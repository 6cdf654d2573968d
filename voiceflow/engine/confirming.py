"""The caller's answer to a read-back: a yes, a no, a correction, or none of them."""

from dataclasses import replace
from typing import Any

from voiceflow.engine import actions
from voiceflow.engine.context import Context
from voiceflow.engine.requests import Option
from voiceflow.engine.state import Move
from voiceflow.flow.model import CollectedField

YES, NO, CORRECTION = "details_confirmed", "details_declined", "details_corrected"
SURE = 0.8
"""A write goes ahead on a model's word only at this confidence."""


def parameters(context: Context) -> tuple[CollectedField, ...]:
    return actions.tool_of(context, context.state.next_tools[0]).parameters


def options(context: Context) -> tuple[Option, ...]:
    answers = (
        Option(YES, "The caller agrees that the details are right, with no change"),
        Option(NO, "The caller says no, and does not want to go ahead"),
    )
    changeable = tuple(parameter.model_copy(update={"required": False}) for parameter in parameters(context))
    correction = Option(CORRECTION, "The caller changes or corrects a detail", collect=changeable)
    return (*answers, correction) if changeable else answers


def settle(context: Context, *, agreed: bool) -> Move | None:
    return actions.go_ahead(context) if agreed else actions.finish_unsent(context, "declined", None)


def answered(context: Context, choice: str, values: dict[str, Any], stay: Move) -> Move | None:
    state = context.state
    use = state.next_tools[0]
    changes = {name: value for name, value in values.items() if use.arguments.get(name) != value}
    if changes and choice != NO:
        context.write_decision(replace(stay, reasoning=f"The caller corrected {', '.join(changes)}", decision_id=None))
        context.record.collected_fields.update(changes)
        state.next_tools[0] = replace(use, arguments=use.arguments | changes)
        return actions.begin(context)
    if choice == YES and stay.confidence >= SURE:
        return settle(context, agreed=True)
    if choice == NO or state.unclear_answers:
        return settle(context, agreed=False)
    state.unclear_answers += 1
    context.write_decision(replace(stay, reasoning="The answer to the read-back was unclear", decision_id=None))
    actions.read_back(context)
    return None
