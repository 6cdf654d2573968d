"""What did not carry over as it was."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from voiceflow.flow.importers.source import Source

Kind = Literal["todo", "dropped", "approximated"]

_KNOWLEDGE = "The documents stay in the other account. Upload them to a library, and name it in 'knowledge'."
_MODEL = "The server's default model is used. Choose another in 'models'."
_VOICE = "The server's default voice is used. Choose another in 'voice'."
_ADVICE = {
    **dict.fromkeys(("knowledge_base_ids", "kb_config", "rag_config", "document_uuids"), _KNOWLEDGE),
    **dict.fromkeys(("model", "model_choice", "model_config", "routing_model", "llm_config", "provider"), _MODEL),
    **dict.fromkeys(("voice_id", "voice_model", "synthesizer"), _VOICE),
    "webhook_url": "The payload differs here. Set 'webhook.url' once the receiver reads our call record.",
    "flex_mode": "The call follows the steps as drawn. Add 'anywhere' paths for what callers may jump to.",
    "cool_down": "The step can be reached again at once. Say in its condition when it should not be.",
    "interruption_sensitivity": "Tune 'words_to_interrupt' instead.",
    "context_strategy": "A reply always reads the last 50 messages.",
    "tool_uuids": "Only the tools' IDs are in the file. Add each to 'tools', and name it on the step.",
    "pre_call_fetch_url": "Begin with an action step that fetches the data.",
    "post_call_analysis_data": "Collect these values on paths, or work them out from the webhook's transcript.",
}
_NO_EQUIVALENT = "There is no direct equivalent. Test the call without, or see the reference for the nearest setting."


@dataclass(frozen=True, slots=True)
class Remark:
    kind: Kind
    step: str | None
    where: str
    """The place in the original file."""
    message: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Report:
    def __init__(self) -> None:
        self._remarks: dict[Remark, None] = {}

    def add(self, kind: Kind, source: Source, message: str) -> None:
        self._remarks[Remark(kind, source.owner, source.where, message)] = None

    def add_unread(self, root: Source) -> None:
        """Keys only: a value that we do not understand might be a secret."""
        for source, keys in root.unread():
            by_advice: dict[str, list[str]] = {}
            for key in keys:
                by_advice.setdefault(_ADVICE.get(key, _NO_EQUIVALENT), []).append(key)
            for advice, alike in by_advice.items():
                self.add("dropped", source, f"{', '.join(alike)}: not carried over. {advice}")

    @property
    def remarks(self) -> list[Remark]:
        return sorted(self._remarks, key=lambda remark: ("todo", "dropped", "approximated").index(remark.kind))
