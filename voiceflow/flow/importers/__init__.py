"""Turns another product's flow into an agent. Nothing in the file is run, fetched or included.

To add a format, write a module with `recognise` and `convert`, and list it in `FORMATS`.
"""

from dataclasses import dataclass
from typing import Any

from voiceflow.errors import InputError
from voiceflow.flow.document import parse_document
from voiceflow.flow.importers import bolna, dograh, pipecat, pipecat_editor, retell
from voiceflow.flow.importers.draft import Draft
from voiceflow.flow.importers.finishing import finish
from voiceflow.flow.importers.report import Remark
from voiceflow.flow.importers.source import Source

__all__ = ["OWN_FORMAT", "Imported", "Remark", "import_flow"]

OWN_FORMAT = "Voiceflow"
FORMATS = {"Bolna": bolna, "Retell": retell, "Pipecat": pipecat, "Pipecat editor": pipecat_editor, "Dograh": dograh}
# Keys at the top of a file that give away what it is instead.
_NOT_FLOWS = {
    ("general_prompt", "states", "retellLlmData", "llm_id"): (
        "a Retell LLM agent (single or multi prompt), not a conversation flow: paste its prompt into an AI reply"
    ),
    ("response_engine",): "a Retell agent without its flow: export it from the dashboard, or get the conversation flow",
    ("agent_config", "agent_prompts", "agent_welcome_message"): (
        "a Bolna prompt agent, not a graph agent: paste its prompt into an AI reply"
    ),
    ("firstMessage", "members"): "a Vapi assistant or squad, which cannot be imported",
    ("connections",): "an n8n workflow, not a conversation flow",
}


@dataclass(frozen=True, slots=True)
class Imported:
    format: str
    agent: Any
    report: list[Remark]


def import_flow(text: str | bytes, name: str = "Imported agent") -> Imported:
    """`name` is for a flow that has none. One of our own files comes back as it is, and unchecked."""
    value = parse_document(text, on_tag=lambda tag, _: {pipecat.INCLUDED: tag}).value
    top = value if isinstance(value, dict) else {}
    if "first_step" in top or ("steps" in top and "name" in top):
        return Imported(OWN_FORMAT, parse_document(text).value, [])
    for title, reader in FORMATS.items():
        if reader.recognise(top):
            draft, root = Draft(name), Source(top)
            reader.convert(root, draft)
            agent = finish(draft)
            draft.report.add_unread(root)
            remarks = [remark.to_json() for remark in draft.report.remarks]
            agent, remarks = draft.credentials.struck_from([agent, remarks])
            return Imported(title, agent, [Remark(**remark) for remark in remarks])
    for keys, what in _NOT_FLOWS.items():
        if any(key in top for key in keys):
            raise InputError(f"this is {what}")
    what = "empty" if value is None else "not a flow from Bolna, Retell, Pipecat or Dograh, nor an agent file"
    raise InputError(f"this file is {what}")
