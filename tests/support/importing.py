"""Imports a flow, and walks a call through the result."""

import json

from tests.support.checking import found
from tests.support.talk import Talk
from voiceflow.engine.effects import Reply
from voiceflow.flow.importers import import_flow


def imported(flow):
    result = import_flow(flow if isinstance(flow, str) else json.dumps(flow))
    assert [finding for finding in found(result.agent) if finding.level == "error"] == []
    return result


def remarks(result, kind):
    return "\n".join(f"{remark.step}: {remark.message}" for remark in result.report if remark.kind == kind)


def step_of(result, step_id):
    return next(step for step in result.agent["steps"] if step["id"] == step_id)


class Walk(Talk):
    """Replies answer themselves, and `heard` gathers the fixed lines."""

    def __init__(self, flow, **variables):
        self.heard = []
        agent = imported(flow).agent
        settings = {key: value for key, value in agent.items() if key != "steps"}
        super().__init__(*agent["steps"], record={"variables": variables, "from_number": "+15555550100"}, **settings)

    def tell(self, happened):
        self.heard += (said := super().tell(happened))
        if isinstance(self.asked, Reply):
            self.reply("A reply.")
        return said

    def choose(self, condition, **values):
        """The model picks the one path whose condition has these words."""
        (option,) = [option for option in self.asked.request.options if condition in option.when]
        self.decide(option.name, **values)

    def answer(self, condition, **values):
        self.say("Something.")
        self.choose(condition, **values)

    @property
    def route(self):
        return " ".join(self.record.step_path)
