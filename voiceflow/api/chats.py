"""Chats: calls in text, with the same record."""

from typing import Any, Self

from pydantic import Field, model_validator

from voiceflow.api.area import Area
from voiceflow.api.call_shapes import Opening
from voiceflow.api.request import Request
from voiceflow.api.shapes import Body, View
from voiceflow.calls.call_control import CallControl
from voiceflow.calls.chat_call import MESSAGE_CHARACTERS
from voiceflow.engine.record import TranscriptEntry

area = Area("Chats")


class ChatMessage(Body):
    """Exactly one of `text`, `digits`, `silence` and `event`."""

    text: str | None = Field(None, json_schema_extra={"maxLength": MESSAGE_CHARACTERS})
    digits: str | None = Field(None, pattern=r"^[0-9*#A-D]{1,100}$", description="Keys pressed.")
    silence: bool = False
    event: str | None = None
    data: dict[str, Any] = Field({}, description="The event's.")

    @model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        if len(self.text or "") > MESSAGE_CHARACTERS:
            raise ValueError(f"text is longer than the limit of {MESSAGE_CHARACTERS:,} characters")
        if sum(map(bool, ((self.text or "").strip(), self.digits, self.silence, self.event))) != 1:
            raise ValueError("give exactly one of text (not empty), digits, silence and event")
        return self


class ChatAnswer(View):
    messages: list[TranscriptEntry] = Field(description="What the agent has said since the last answer.")
    step: str
    ended: bool


class NewChat(ChatAnswer):
    id: str


@area.post("/api/chats", role="editor", status=201)
async def start_chat(request: Request, body: Opening) -> NewChat:
    """Start a chat. It is a call, with the same ID and record, and ends after 30 idle minutes."""
    return NewChat.model_validate(await request.context[CallControl].start_chat(*await body.call(request, "chat")))


@area.post("/api/chats/{id}/messages", role="editor")
async def send_chat_message(request: Request, id: str, body: ChatMessage) -> ChatAnswer:
    """Take the caller's turn, and get the agent's answer."""
    return ChatAnswer.model_validate(await request.context[CallControl].message(id, body.model_dump()))
